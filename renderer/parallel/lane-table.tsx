import { Rows3 } from 'lucide-react';
import { useLocation } from 'wouter';
import { formatCount, formatDuration, formatRate, formatUsd, UNKNOWN } from '../../proxy-core/contract/format';
import type { Lane, LaneState } from '../../proxy-core/contract/parallel';
import { OUTCOME_LOOKS } from '../requests/outcome';
import { Badge } from '../ui/badge';
import { Card } from '../ui/card';
import { Empty } from '../ui/states';
import type { Column } from '../ui/table';
import type { Tone } from '../ui/tone';
import { VirtualTable } from '../ui/virtual-table';
import { clientName } from '../usage/filter';
import { Swatch } from '../usage/swatch';
import { joined } from './words';

const STATE_LOOKS: Record<LaneState, { label: string; tone: Tone }> = {
  waiting: { label: 'Waiting', tone: 'neutral' },
  thinking: { label: 'Thinking', tone: 'accent' },
  tool_call: { label: 'Tool call', tone: 'warn' },
  writing: { label: 'Writing', tone: 'good' },
  done: { label: 'Done', tone: 'neutral' },
};
const ROW_HEIGHT = 44;
const FRAMES_EXPLAINED = 'Frames count as tokens once two answers of this model have shown one token in each.';

export function LaneTable({ lanes, colorOf }: { lanes: Lane[]; colorOf(backend: string): string }) {
  const [, navigate] = useLocation();
  const fastest = Math.max(1, ...lanes.map(({ decode_now }) => decode_now ?? 0));
  const columns: Column<Lane>[] = [
    { header: 'Request', cell: (lane) => <Who lane={lane} color={lane.backend && colorOf(lane.backend)} /> },
    { header: 'State', className: 'w-22', cell: (lane) => <State lane={lane} /> },
    { header: 'Tokens', className: 'w-24', right: true, cell: (lane) => <Tokens lane={lane} /> },
    {
      header: 'Now',
      className: 'w-26 xl:w-44',
      right: true,
      cell: (lane) => <Pace lane={lane} fastest={fastest} color={colorOf(lane.backend ?? '')} />,
    },
    {
      header: 'Average',
      className: 'w-24 max-lg:hidden',
      right: true,
      cell: (lane) => formatRate(lane.decode_average),
    },
    { header: 'First token', className: 'w-21', right: true, cell: (lane) => formatDuration(lane.ttft_ms) },
    { header: 'Cost', className: 'w-28 max-lg:pr-4', right: true, cell: costOf },
    {
      header: 'Elapsed',
      className: 'w-26 max-lg:hidden',
      right: true,
      cell: (lane) => formatDuration(lane.elapsed_ms),
    },
  ];
  return (
    // Its height is fixed, so that the cards below stay put as lanes come and go.
    <Card flush className="h-78 shrink-0">
      {lanes.length > 0 ? (
        <VirtualTable
          label="Lanes"
          columns={columns}
          rows={lanes}
          rowKey={(lane) => lane.request_id}
          rowHeight={ROW_HEIGHT}
          onOpen={(lane) => navigate(`/requests/${lane.request_id}`)}
        />
      ) : (
        <Empty icon={Rows3} title="Nothing is running">
          Each request gets a lane here for as long as it runs.
        </Empty>
      )}
    </Card>
  );
}

function Who({ lane, color }: { lane: Lane; color: string | null }) {
  const { backend, client_kind, user, session } = lane;
  return (
    <>
      <span className="block truncate font-medium leading-4.5">{lane.model ?? UNKNOWN}</span>
      <span className="block truncate text-muted text-xs leading-4">
        {color && <Swatch color={color} />}{' '}
        {joined(backend, client_kind !== 'other' && clientName(client_kind), user, session)}
      </span>
    </>
  );
}

function State({ lane: { state, outcome } }: { lane: Lane }) {
  const { label, tone } = outcome && outcome !== 'ok' ? OUTCOME_LOOKS[outcome] : STATE_LOOKS[state];
  return <Badge tone={tone}>{label}</Badge>;
}

function Tokens({ lane: { tokens, frames, stream } }: { lane: Lane }) {
  if (tokens !== null || frames === 0 || !stream) return formatCount(tokens);
  return (
    <span className="text-muted" title={FRAMES_EXPLAINED}>
      {formatCount(frames)} frames
    </span>
  );
}

function Pace({ lane: { decode_now, frames_now }, fastest, color }: { lane: Lane; fastest: number; color: string }) {
  if (decode_now === null) {
    return frames_now === null ? UNKNOWN : <span className="text-muted">{formatCount(frames_now)} frames/s</span>;
  }
  return (
    <span className="flex items-center justify-end gap-2">
      <span aria-hidden className="ml-3 h-1.5 flex-1 overflow-hidden rounded-full bg-hover max-xl:hidden">
        <span className="block h-full" style={{ width: `${(decode_now / fastest) * 100}%`, background: color }} />
      </span>
      <span className="w-18 shrink-0">{formatRate(decode_now)}</span>
    </span>
  );
}

function costOf({ cost_micros, cost_partial, tokens }: Lane): string {
  if (cost_micros === null) return tokens === null ? UNKNOWN : 'unpriced';
  return `${cost_partial ? '≥ ' : ''}${formatUsd(cost_micros)}`;
}
