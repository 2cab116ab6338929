import type { GpuFigures, ProcessFigures } from '../../proxy-core/contract/figures';
import { formatCount, formatPercent, plural, UNKNOWN } from '../../proxy-core/contract/format';
import type { BackendCard } from '../../proxy-core/contract/parallel';
import { type Figure, FigureGrid, Part } from './figure-grid';
import { formatBytes, formatFlow, joined } from './words';

const SOURCES = { same: 'this one', exporter: 'from its exporters' };

export function MachinePart({ machine }: { machine: NonNullable<BackendCard['machine']> }) {
  const { cpu_busy, cores, gpus, process } = machine;
  const figures = [
    {
      label: 'CPU',
      value: joined(formatPercent(cpu_busy), cores !== null && plural(cores, 'core')),
      share: cpu_busy ?? 0,
      wide: true,
    },
    memory('Memory', machine),
    ...gpus.flatMap((gpu, index) => gpuFigures(gpu, gpus.length > 1 ? `GPU ${index}` : 'GPU')),
    { label: 'Disk read', value: formatFlow(machine.disk_read_per_second) },
    { label: 'Disk written', value: formatFlow(machine.disk_written_per_second) },
    { label: 'Network in', value: formatFlow(machine.received_per_second) },
    { label: 'Network out', value: formatFlow(machine.sent_per_second) },
    { label: 'Disk free', value: formatBytes(machine.disk_free_bytes), wide: true },
    process && processFigure(process),
  ];
  return (
    <Part title="Machine" source={SOURCES[machine.source]}>
      <FigureGrid figures={figures} />
    </Part>
  );
}

function memory(label: string, of: Pick<GpuFigures, 'memory_used_bytes' | 'memory_total_bytes'>): Figure {
  const { memory_used_bytes: used, memory_total_bytes: total } = of;
  if (used === null || !total) return { label, value: UNKNOWN, wide: true };
  return { label, value: `${formatBytes(used)} of ${formatBytes(total)}`, share: used / total, wide: true };
}

function gpuFigures(gpu: GpuFigures, name: string): Figure[] {
  const { busy, celsius, watts } = gpu;
  const value = joined(
    formatPercent(busy),
    celsius !== null && `${formatCount(celsius)} °C`,
    watts !== null && `${formatCount(watts)} W`,
  );
  return [{ label: `${name}: ${gpu.name}`, value, share: busy, wide: true }, memory(`${name} memory`, gpu)];
}

function processFigure({ name, pid, memory_bytes, cores }: ProcessFigures): Figure {
  const value = joined(formatBytes(memory_bytes), cores !== null && `${cores.toFixed(1)} cores busy`);
  return { label: `Process: ${name} (${pid})`, value, wide: true };
}
