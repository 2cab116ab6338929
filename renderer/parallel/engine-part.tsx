import type { EngineFigure, LoadedModel } from '../../proxy-core/contract/figures';
import { formatCount, formatDuration, formatPercent, formatRate, formatTokens } from '../../proxy-core/contract/format';
import type { BackendCard } from '../../proxy-core/contract/parallel';
import { FigureGrid, Part } from './figure-grid';
import { formatBytes, joined } from './words';

const SHOWN: [EngineFigure, string, (value: number) => string][] = [
  ['running', 'Running', formatCount],
  ['waiting', 'Waiting', formatCount],
  ['kv_usage', 'KV cache', formatPercent],
  ['kv_tokens', 'KV tokens', formatTokens],
  ['kv_capacity', 'KV capacity', formatTokens],
  ['cache_hit_rate', 'Cache hits', formatPercent],
  ['decode_tps', 'Mean output', formatRate],
  ['prefill_tps', 'Prefill rate', formatRate],
  ['ttft_ms', 'First token', formatDuration],
  ['queue_ms', 'Queue time', formatDuration],
  ['prefill_ms', 'Prefill time', formatDuration],
  ['decode_ms', 'Decode time', formatDuration],
  ['preemptions', 'Preemptions', formatCount],
  ['spec_accept_rate', 'Drafts accepted', formatPercent],
  ['spec_accept_length', 'Tokens a draft', (length) => length.toFixed(2)],
];

/** Engines state different things, so a figure that is missing takes no room. */
export function EnginePart({ engine }: { engine: NonNullable<BackendCard['engine']> }) {
  const figures = SHOWN.map(([name, label, format]) => {
    const value = engine[name];
    return value !== null && { label, value: format(value), share: name === 'kv_usage' ? value : null };
  });
  const positions = engine.spec_by_position?.map(formatPercent).join(', ');
  const span = engine.window_ms > 0 ? `, over ${formatDuration(engine.window_ms)}` : '';
  // The plugin and the page each have a span of their own.
  const source = engine.source === 'plugin' ? 'from its plugin, over up to 5 min' : `from its metrics page${span}`;
  return (
    <Part title="Engine" source={source}>
      <FigureGrid
        figures={[...figures, positions ? { label: 'Accepted by position', value: positions, wide: true } : null]}
      />
    </Part>
  );
}

export function LoadedPart({ models }: { models: LoadedModel[] }) {
  return (
    <Part title="Loaded models">
      {models.length === 0 && <p className="text-muted">None at the moment.</p>}
      {models.map((model) => (
        <p key={model.id} className="flex justify-between gap-4">
          <span className="truncate font-medium">{model.id}</span>
          <span className="shrink-0 text-muted tabular-nums">{describe(model)}</span>
        </p>
      ))}
    </Part>
  );
}

function describe({ context_length, max_context_length, size_bytes, vram_bytes }: LoadedModel): string {
  const most = max_context_length === null ? '' : ` of ${formatCount(max_context_length)}`;
  return joined(
    `context ${formatCount(context_length)}${most}`,
    size_bytes !== null && formatBytes(size_bytes),
    size_bytes && vram_bytes !== null ? `${formatPercent(vram_bytes / size_bytes)} on GPU` : null,
  );
}
