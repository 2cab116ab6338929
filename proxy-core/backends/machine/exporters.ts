import type { GpuFigures } from '../../contract/figures';
import { type Series, type SeriesPage, sumOf } from '../figures/series';
import { type MachineSample, MIB, scaled, VIRTUAL_INTERFACE } from './sample';

const NODE = {
  cpu: 'node_cpu_seconds_total',
  memoryTotal: 'node_memory_MemTotal_bytes',
  memoryAvailable: 'node_memory_MemAvailable_bytes',
  diskFree: 'node_filesystem_avail_bytes',
  diskRead: 'node_disk_read_bytes_total',
  diskWritten: 'node_disk_written_bytes_total',
  received: 'node_network_receive_bytes_total',
  sent: 'node_network_transmit_bytes_total',
};
const DCGM = {
  busy: 'DCGM_FI_DEV_GPU_UTIL',
  used: 'DCGM_FI_DEV_FB_USED',
  free: 'DCGM_FI_DEV_FB_FREE',
  reserved: 'DCGM_FI_DEV_FB_RESERVED',
  celsius: 'DCGM_FI_DEV_GPU_TEMP',
  watts: 'DCGM_FI_DEV_POWER_USAGE',
};
export const NODE_SERIES = new Set(Object.values(NODE));
export const DCGM_SERIES = new Set(Object.values(DCGM));

/** These lie on other disks, which count the same bytes, or in memory. */
const VIRTUAL_DISK = /^(dm-|md|loop|zram|ram)/;
const MAX_GPUS = 64;

export function readNodeExporter(page: SeriesPage): MachineSample {
  const where = (name: string, keep: (labels: Series['labels']) => boolean) =>
    page.get(name)?.filter(({ labels }) => keep(labels));
  const disks = (name: string) => sumOf(where(name, ({ device = '' }) => !VIRTUAL_DISK.test(device)));
  const interfaces = (name: string) => sumOf(where(name, ({ device = '' }) => !VIRTUAL_INTERFACE.test(device)));
  const [total, available] = [sumOf(page.get(NODE.memoryTotal)), sumOf(page.get(NODE.memoryAvailable))];
  return {
    levels: {
      cores: where(NODE.cpu, ({ mode }) => mode === 'idle')?.length || null,
      memory_total_bytes: total,
      memory_used_bytes: total === null || available === null ? null : total - available,
      disk_free_bytes: where(NODE.diskFree, ({ mountpoint }) => mountpoint === '/')?.at(-1)?.value ?? null,
    },
    counters: {
      cpu_busy: sumOf(where(NODE.cpu, ({ mode }) => mode !== 'idle' && mode !== 'iowait')),
      cpu_all: sumOf(page.get(NODE.cpu)),
      disk_read: disks(NODE.diskRead),
      disk_written: disks(NODE.diskWritten),
      received: interfaces(NODE.received),
      sent: interfaces(NODE.sent),
    },
  };
}

export function readDcgmExporter(page: SeriesPage): GpuFigures[] {
  const names = new Map([...page.values()].flat().map(({ labels }) => [labels.gpu, labels.modelName]));
  return [...names].slice(0, MAX_GPUS).map(([gpu, name]) => {
    const figure = (metric: string) => page.get(metric)?.find(({ labels }) => labels.gpu === gpu)?.value ?? null;
    const [used, free] = [figure(DCGM.used), figure(DCGM.free)];
    return {
      name: name?.slice(0, 80) ?? 'GPU',
      busy: scaled(figure(DCGM.busy), 0.01),
      memory_used_bytes: scaled(used, MIB),
      memory_total_bytes: used === null || free === null ? null : (used + free + (figure(DCGM.reserved) ?? 0)) * MIB,
      celsius: figure(DCGM.celsius),
      watts: figure(DCGM.watts),
    };
  });
}
