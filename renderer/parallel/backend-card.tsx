import { Link } from 'wouter';
import type { Advice } from '../../proxy-core/contract/figures';
import { formatDuration, formatPercent, formatRate } from '../../proxy-core/contract/format';
import type { BackendCard as Figures } from '../../proxy-core/contract/parallel';
import { Health } from '../backends/health';
import { Card } from '../ui/card';
import { Notice } from '../ui/notice';
import { Swatch } from '../usage/swatch';
import { EnginePart, LoadedPart } from './engine-part';
import { FigureGrid, Part } from './figure-grid';
import { MachinePart } from './machine-part';
import { joined, minuteCost, runningOf } from './words';

export function BackendCard({ backend, color }: { backend: Figures; color: string }) {
  const { health, max_inflight, advice, engine, loaded, machine } = backend;
  const title = (
    <Link href={`/backends/${backend.id}`} className="block truncate hover:underline">
      <Swatch color={color} /> {backend.label}
    </Link>
  );
  const running = `${runningOf(backend)}${max_inflight ? ` of ${max_inflight}` : ''} running`;
  const measured = [
    { label: 'Decode rate', value: formatRate(backend.decode_now) },
    { label: 'First token', value: formatDuration(backend.ttft_p50_ms) },
    { label: 'Cache hits', value: formatPercent(backend.cache_hit_rate) },
    { label: 'Cost, last minute', value: minuteCost(backend) },
  ];
  return (
    <Card
      flush
      title={title}
      description={joined(backend.kind_label, backend.version)}
      actions={<Health health={health} />}
    >
      <div className="grid gap-2 px-4 pb-3 empty:hidden">
        {health.error && <Notice tone="bad">{health.error}</Notice>}
        {advice.map((item) => (
          <AdviceNotice key={item.text} advice={item} />
        ))}
      </div>
      <Part title="Requests" source={running}>
        <FigureGrid figures={measured} />
      </Part>
      {engine && <EnginePart engine={engine} />}
      {loaded && <LoadedPart models={loaded} />}
      {machine && <MachinePart machine={machine} />}
    </Card>
  );
}

function AdviceNotice({ advice: { level, text } }: { advice: Advice }) {
  const parts = text.split('`').map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part));
  return <Notice tone={level === 'warning' ? 'warn' : 'neutral'}>{parts}</Notice>;
}
