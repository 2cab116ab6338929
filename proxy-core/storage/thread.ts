import { getPriority, setPriority } from 'node:os';
import { type MessagePort, Worker } from 'node:worker_threads';
import { messageOf } from '../base/error-message';
import { StartError } from '../contract/start';

export type Settled = { value: unknown } | { error: string; atStart: boolean };

interface Call {
  id: number;
  method: string;
  parameters: unknown[];
}

interface ThreadListener {
  /** Hears what the worker posts unasked, which is always a string. */
  onReport(report: string): void;
  onCrash(cause: string): void;
}

type Methods<Api> = Record<keyof Api, (...parameters: never[]) => unknown>;

export function failed(error: unknown): Settled {
  return { error: messageOf(error), atStart: error instanceof StartError };
}

export function unwrap(settled: Settled): unknown {
  if ('value' in settled) return settled.value;
  throw settled.atStart ? new StartError(settled.error) : new Error(settled.error);
}

/** Calls the methods of a worker, in order. The worker starts with the first call, and again if it has died. */
export class Thread<Api extends Methods<Api>> {
  private worker: Worker | undefined;
  private readonly waiting = new Map<number, (settled: Settled) => void>();
  private lastId = 0;
  private stopped = false;

  constructor(
    private readonly script: string,
    private readonly workerData: unknown,
    private readonly listener?: ThreadListener,
  ) {}

  async call<Method extends keyof Api & string>(
    method: Method,
    ...parameters: Parameters<Api[Method]>
  ): Promise<Awaited<ReturnType<Api[Method]>>> {
    if (this.stopped) throw new Error('Tandem Dash is shutting down.');
    const id = ++this.lastId;
    this.worker ??= this.start();
    this.worker.postMessage({ id, method, parameters } satisfies Call);
    const settled = await new Promise<Settled>((resolve) => this.waiting.set(id, resolve));
    return unwrap(settled) as Awaited<ReturnType<Api[Method]>>;
  }

  /** Lets the worker finish its calls and close its database; ending it inside SQLite would take the process along. */
  async stop(): Promise<void> {
    this.stopped = true;
    const { worker } = this;
    if (!worker) return;
    worker.postMessage(null);
    await new Promise((resolve) => worker.once('exit', resolve));
  }

  private start(): Worker {
    let cause = new Error('Its thread ended before the work was done.');
    return new Worker(this.script, { workerData: this.workerData })
      .on('message', (message: { id: number; settled: Settled } | string) => {
        if (typeof message === 'string') return this.listener?.onReport(message);
        const { id, settled } = message;
        this.waiting.get(id)?.(settled);
        this.waiting.delete(id);
      })
      .on('error', (error) => {
        cause = error;
      })
      .on('exit', () => {
        this.worker = undefined;
        if (!this.stopped) this.listener?.onCrash(cause.message);
        for (const settle of this.waiting.values()) settle(failed(cause));
        this.waiting.clear();
      });
  }
}

/** For a worker. On Linux a priority belongs to the thread; elsewhere it would slow the whole process. */
export function giveWayToRelay(): void {
  if (process.platform === 'linux') setPriority(Math.min(getPriority() + 5, 19));
}

/** The worker's side of a `Thread`. */
export function serve<Api extends Methods<Api>>(port: MessagePort, api: Api, onStop: () => void): void {
  port.on('message', async (call: (Call & { method: keyof Api; parameters: never[] }) | null) => {
    if (call === null) {
      onStop();
      // Answers that are ready leave first.
      return setImmediate(() => port.close());
    }
    try {
      port.postMessage({ id: call.id, settled: { value: await api[call.method](...call.parameters) } });
    } catch (error) {
      port.postMessage({ id: call.id, settled: failed(error) });
    }
  });
}
