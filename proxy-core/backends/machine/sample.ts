import type { MachineFigures } from '../../contract/figures';

type Levels = Pick<MachineFigures, 'cores' | 'memory_used_bytes' | 'memory_total_bytes' | 'disk_free_bytes'>;
type Counter = 'cpu_busy' | 'cpu_all' | 'disk_read' | 'disk_written' | 'received' | 'sent';

/** One look at a machine, however it was taken. */
export interface MachineSample {
  levels: Levels;
  /** Totals since its start. */
  counters: Record<Counter, number | null>;
}

export type HostFigures = Omit<MachineFigures, 'gpus' | 'process'>;

/** Traffic on these is the machine's own, or is counted again on a real interface. */
export const VIRTUAL_INTERFACE =
  /^(lo\d*$|loopback|veth|docker|br-|virbr|cni|flannel|cali|bond|u?tun|tailscale|wg)|\.\d+$/i;

export const MACHINE_PACE = { everyMs: 5000, keepMs: 15_000 };
/** A rate over a longer gap would tell of the time when nobody watched. */
export const MAX_GAP_MS = 60_000;

/** Works out rates between each sample and the one before. */
export class MachineRates {
  private previous: { counters: MachineSample['counters']; at: number } | undefined;

  add({ levels, counters }: MachineSample, at: number): HostFigures {
    const { previous } = this;
    this.previous = { counters, at };
    const perSecond = (name: Counter): number | null => {
      const [before, now] = [previous?.counters[name] ?? null, counters[name]];
      if (!previous || at - previous.at > MAX_GAP_MS || before === null || now === null || now < before) return null;
      return ((now - before) / (at - previous.at)) * 1000;
    };
    const [busy, all] = [perSecond('cpu_busy'), perSecond('cpu_all')];
    return {
      ...levels,
      cpu_busy: busy !== null && all ? Math.min(busy / all, 1) : null,
      disk_read_per_second: perSecond('disk_read'),
      disk_written_per_second: perSecond('disk_written'),
      received_per_second: perSecond('received'),
      sent_per_second: perSecond('sent'),
    };
  }
}

export const NO_HOST_FIGURES: HostFigures = {
  cores: null,
  cpu_busy: null,
  memory_used_bytes: null,
  memory_total_bytes: null,
  disk_free_bytes: null,
  disk_read_per_second: null,
  disk_written_per_second: null,
  received_per_second: null,
  sent_per_second: null,
};

export const scaled = (value: number | null | undefined, factor: number): number | null =>
  typeof value === 'number' ? value * factor : null;

export const MIB = 1024 * 1024;
