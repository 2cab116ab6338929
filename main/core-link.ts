import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { accepted } from '../proxy-core/contract/api-error';
import type { LiveEvent } from '../proxy-core/contract/live';
import { StartError } from '../proxy-core/contract/start';
import { readSseData, SseSplitter } from '../proxy-core/protocols/sse';
import type { Api, Connection } from './connection';

/** An owner that is shutting down holds the data folder until its streams have drained. */
const HANDOVER = { tries: 120, pauseMs: 500 };
const CRASH_LIMIT = { crashes: 5, withinMs: 60_000 };

interface LinkEvents {
  /** Anything may have changed while there was no core to say so. */
  connected: [];
  live: [LiveEvent];
  restarted: [cause: string];
  tookOver: [];
}

/** Keeps the app connected to a core: restarts one that crashes, and takes over from an owner that leaves. */
export class CoreLink extends EventEmitter<LinkEvents> {
  private connection: Promise<Connection>;
  private crashTimes: number[] = [];
  private closing?: Promise<unknown>;

  constructor(private readonly connect: () => Promise<Connection>) {
    super();
    this.connection = connect();
    // A failure is told by `run`, which may be called later.
    this.connection.catch(() => {});
  }

  /** A call made between two cores waits for the second. */
  readonly api: Api = async (call) => (await this.connection).api(call);

  /** Runs until `close`, and rejects when there is no core to be had. */
  async run(): Promise<void> {
    let current = await this.connection;
    while (true) {
      await this.follow(current);
      if (this.closing) return;
      this.connection = this.replace(current);
      current = await this.connection;
    }
  }

  /** Asks the core only once: a second request would end its thread in the middle of the first. */
  async close(): Promise<void> {
    this.closing ??= this.connection.then(
      (connection) => connection.close(),
      () => {},
    );
    await this.closing;
  }

  /** The event stream doubles as the sign of life: however it ends, the core is taken to be gone. */
  private async follow({ api }: Connection): Promise<void> {
    const response = await api({ path: '/v1/events' }).catch(() => null);
    const reader = response && (await accepted(response)).body?.getReader();
    if (!reader) return;
    this.emit('connected');
    const splitter = new SseSplitter();
    while (true) {
      const chunk = await reader.read().catch(() => null);
      if (!chunk?.value) return;
      for (const data of splitter.push(Buffer.from(chunk.value)).map(readSseData)) {
        if (data) this.emit('live', JSON.parse(data));
      }
    }
  }

  private async replace(lost: Connection): Promise<Connection> {
    const cause = await lost.close();
    if (lost.hosted) this.countCrash(cause);
    const next = await this.connectPatiently();
    if (lost.hosted) this.emit('restarted', cause);
    else if (next.hosted) this.emit('tookOver');
    return next;
  }

  private countCrash(cause: string): void {
    const now = performance.now();
    this.crashTimes = [...this.crashTimes.filter((time) => now - time < CRASH_LIMIT.withinMs), now];
    if (this.crashTimes.length >= CRASH_LIMIT.crashes) throw new Error(`The relay keeps crashing: ${cause}`);
  }

  private async connectPatiently(): Promise<Connection> {
    for (let tried = 1; ; tried++) {
      try {
        return await this.connect();
      } catch (error) {
        if (!(error instanceof StartError) || tried === HANDOVER.tries || this.closing) throw error;
        await sleep(HANDOVER.pauseMs);
      }
    }
  }
}
