import type { Distribution, Percentiles } from '../contract/usage';

/** Counts by bucket. Histograms add up, as sums do, which is what lets a rollup hold percentiles. */
export type Histogram = Map<number, number>;

/** Each bucket is this much wider than the last, so its middle is within 2% of anything in it. */
const GROWTH = 1.04;
const LOG_GROWTH = Math.log(GROWTH);
const SMALLEST = 0.001;
const MOST_BINS = 32;

export function addSample(histogram: Histogram, value: number | null): void {
  if (value === null || !Number.isFinite(value)) return;
  addCount(histogram, Math.round(Math.log(Math.max(value, SMALLEST)) / LOG_GROWTH), 1);
}

export function addHistogram(into: Histogram, other: Histogram): void {
  for (const [bucket, count] of other) addCount(into, bucket, count);
}

/** A negative count takes samples back. */
function addCount(histogram: Histogram, bucket: number, count: number): void {
  const sum = (histogram.get(bucket) ?? 0) + count;
  if (sum === 0) histogram.delete(bucket);
  else histogram.set(bucket, sum);
}

/** As "bucket,count,bucket,count". Texts joined by commas read as their sum, so `group_concat` adds histograms. */
export function histogramText(histogram: Histogram): string | null {
  let text = '';
  for (const [bucket, count] of histogram) text += `,${bucket},${count}`;
  return text.slice(1) || null;
}

export function parseHistogram(text: string | null): Histogram {
  const numbers: number[] = JSON.parse(`[${text ?? ''}]`);
  const histogram: Histogram = new Map();
  for (let at = 0; at < numbers.length; at += 2) addCount(histogram, numbers[at] ?? 0, numbers[at + 1] ?? 0);
  return histogram;
}

/** By nearest rank: the smallest sample that at least that share of the samples does not exceed. */
export function percentilesOf(histogram: Histogram): Percentiles | null {
  const buckets = [...histogram].sort(([a], [b]) => a - b);
  const samples = buckets.reduce((sum, [, count]) => sum + count, 0);
  if (samples === 0) return null;
  const at = (percent: number) => {
    let left = Math.ceil((samples * percent) / 100);
    for (const [bucket, count] of buckets) {
      left -= count;
      if (left <= 0) return valueOfBucket(bucket);
    }
    return Number.NaN;
  };
  return { samples, p50: at(50), p90: at(90), p99: at(99) };
}

export function distributionOf(histogram: Histogram): Distribution {
  if (histogram.size === 0) return { percentiles: null, bins: [] };
  const lowest = Math.min(...histogram.keys());
  const buckets = Math.max(...histogram.keys()) - lowest + 1;
  const width = Math.ceil(buckets / MOST_BINS);
  const bins = Array.from({ length: Math.ceil(buckets / width) }, (_, index) => {
    const first = lowest + index * width;
    let count = 0;
    for (let bucket = first; bucket < first + width; bucket++) count += histogram.get(bucket) ?? 0;
    return { from: valueOfBucket(first - 0.5), to: valueOfBucket(first + width - 0.5), count };
  });
  return { percentiles: percentilesOf(histogram), bins };
}

function valueOfBucket(bucket: number): number {
  return Number((GROWTH ** bucket).toPrecision(5));
}
