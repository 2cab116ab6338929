import { MessageChannel, Worker } from 'node:worker_threads';
import type { MachineFigures, ProcessFigures } from '../../contract/figures';
import { Reading } from '../figures/reading';
import type { Listener } from './listeners';
import { MACHINE_PACE, MAX_GAP_MS, MachineRates } from './sample';
import type { Samples } from './sampler';
import samplerPath from './sampler?modulePath';

const PROCESS_PACE = { everyMs: 15_000, keepMs: 45_000 };
/** The sampler's thread ends after this long without a question. */
const IDLE_MS = 30_000;

/** The machine that the proxy runs on, sampled once for all the backends there. */
export class ThisMachine {
  readonly host = new Reading(() => this.readHost(), MACHINE_PACE);
  private readonly processes = new Reading(() => this.readProcesses(), PROCESS_PACE);
  private readonly rates = new MachineRates();
  private previous = { listeners: [] as Listener[], at: 0 };
  private worker: Worker | undefined;
  private idleTimer: NodeJS.Timeout | undefined;

  refresh(): Promise<unknown> {
    return Promise.all([this.host.refresh(), this.processes.refresh()]);
  }

  figures(port: number): MachineFigures | undefined {
    const host = this.host.value;
    return host && { ...host, process: this.processes.value?.get(port) ?? null };
  }

  async close(): Promise<void> {
    const { worker } = this;
    this.worker = undefined;
    clearTimeout(this.idleTimer);
    await worker?.terminate();
  }

  private async readHost(): Promise<Omit<MachineFigures, 'process'>> {
    const sample = await this.ask('machine');
    return { ...this.rates.add(sample, performance.now()), gpus: sample.gpus };
  }

  /** By port. */
  private async readProcesses(): Promise<Map<number, ProcessFigures>> {
    const listeners = await this.ask('listeners');
    const { previous } = this;
    this.previous = { listeners, at: performance.now() };
    const gapMs = this.previous.at - previous.at;
    return new Map(
      listeners.map(({ port, cpu_seconds, ...process }) => {
        const before = previous.listeners.find(({ pid }) => pid === process.pid)?.cpu_seconds ?? null;
        const known = before !== null && cpu_seconds !== null && cpu_seconds >= before && gapMs <= MAX_GAP_MS;
        return [port, { ...process, cores: known ? ((cpu_seconds - before) / gapMs) * 1000 : null }];
      }),
    );
  }

  /** A sampler that crashes, or hangs until it is ended for being idle, closes the channel. */
  private ask<What extends keyof Samples>(what: What): Promise<Samples[What]> {
    this.worker ??= this.startSampler();
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => this.close(), IDLE_MS).unref();
    const { port1, port2 } = new MessageChannel();
    this.worker.postMessage({ what, port: port2 }, [port2]);
    return new Promise<Samples[What]>((resolve, reject) => {
      port1.once('message', resolve).once('close', () => reject(new Error('Its sampler has stopped.')));
    }).finally(() => port1.close());
  }

  private startSampler(): Worker {
    const worker = new Worker(samplerPath);
    worker.on('error', (error) => {
      console.warn(`The machine could not be sampled: ${error.message}`);
      this.worker = undefined;
    });
    return worker;
  }
}
