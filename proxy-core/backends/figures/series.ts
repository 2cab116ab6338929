import { setImmediate as yieldToRelay } from 'node:timers/promises';

export interface Series {
  labels: Record<string, string>;
  value: number;
}

/** By metric name. */
export type SeriesPage = ReadonlyMap<string, readonly Series[]>;

const LINES_PER_TURN = 1000;
const MAX_LINE_LENGTH = 4096;
const MAX_SERIES = 10_000;

const SAMPLE = /^([\w:]+)(?:\s*\{(.*)\}\s*|\s+)([\d.e+-]+)(?:\s+[\d.]+)?$/i;
const LABEL = /\s*(\w+)\s*=\s*"((?:[^"\\]|\\.)*)"\s*,?/gy;

/** Picks the wanted metrics out of a Prometheus text page. Lines that hold no usable number are passed over. */
export async function parseSeries(text: string, wanted: ReadonlySet<string>): Promise<SeriesPage> {
  const page = new Map<string, Series[]>();
  let lines = 0;
  let kept = 0;
  for (const [line, name = ''] of text.matchAll(/^([\w:]+).*/gm)) {
    if (++lines % LINES_PER_TURN === 0) await yieldToRelay();
    const series = wanted.has(name) && line.length <= MAX_LINE_LENGTH && parseLine(line);
    if (!series) continue;
    // The sum of some of them would be a wrong figure.
    if (++kept > MAX_SERIES) throw new Error(`It has more than ${MAX_SERIES} series.`);
    if (page.has(name)) page.get(name)?.push(series);
    else page.set(name, [series]);
  }
  return page;
}

function parseLine(line: string): Series | undefined {
  const [, , labels = '', written] = SAMPLE.exec(line.trimEnd()) ?? [];
  const value = Number(written);
  if (!Number.isFinite(value) || value < 0) return undefined;
  return { labels: Object.fromEntries([...labels.matchAll(LABEL)].map(([, name, text]) => [name, text])), value };
}

/** Null without any series. */
export function sumOf(series: readonly Series[] = []): number | null {
  return series.length > 0 ? series.reduce((sum, { value }) => sum + value, 0) : null;
}
