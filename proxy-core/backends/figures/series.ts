import { setImmediate as yieldToRelay } from 'node:timers/promises';

export interface Series {
  labels: Record<string, string>;
  value: number;
}

/** By metric name. */
export type SeriesPage = ReadonlyMap<string, readonly Series[]>;

const CHARACTERS_PER_TURN = 16_384;
const MAX_LINE_LENGTH = 4096;
/** Of wanted lines, which bounds the later work on them. A machine of 512 cores needs half of it. */
const MAX_KEPT_CHARACTERS = 512 * 1024;

const SAMPLE = /^([\w:]+)(?:\s*\{(.*)\}\s*|\s+)([\d.e+-]+)(?:\s+[\d.]+)?$/i;
const LABEL = /\s*(\w+)\s*=\s*"((?:[^"\\]|\\.)*)"\s*,?/gy;

/** Picks the wanted metrics out of a Prometheus text page. Lines that hold no usable number are passed over. */
export async function parseSeries(text: string, wanted: ReadonlySet<string>): Promise<SeriesPage> {
  const page = new Map<string, Series[]>();
  let turnStart = 0;
  let kept = 0;
  for (const { 0: line, 1: name = '', index } of text.matchAll(/^([\w:]+).*/gm)) {
    if (index - turnStart > CHARACTERS_PER_TURN) {
      turnStart = index;
      await yieldToRelay();
    }
    const series = wanted.has(name) && line.length <= MAX_LINE_LENGTH && parseLine(line);
    if (!series) continue;
    kept += line.length;
    // The sum of some of them would be a wrong figure.
    if (kept > MAX_KEPT_CHARACTERS) throw new Error('It has too many series.');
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
