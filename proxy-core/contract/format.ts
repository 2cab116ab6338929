import type { TokenCounts } from './ledger';

/** Stands for a figure that nobody measured. Zero is always written as a number. */
export const UNKNOWN = '—';

type Figure = number | null | undefined;

/** Made on first use, since building a number format costs the CLI's start several milliseconds. */
function numberFormat(options: Intl.NumberFormatOptions): (value: number) => string {
  let format: Intl.NumberFormat | undefined;
  return (value) => {
    format ??= new Intl.NumberFormat('en-US', options);
    return format.format(value);
  };
}

function orUnknown(format: (value: number) => string): (value: Figure) => string {
  return (value) => (value === null || value === undefined || !Number.isFinite(value) ? UNKNOWN : format(value));
}

const USD = { style: 'currency', currency: 'USD' } as const;
const whole = numberFormat({ maximumFractionDigits: 0 });
const tenths = numberFormat({ minimumFractionDigits: 1, maximumFractionDigits: 1 });
const compact = numberFormat({ notation: 'compact', maximumSignificantDigits: 3 });
const cents = numberFormat(USD);
const toFourPlaces = numberFormat({ ...USD, maximumFractionDigits: 4 });
const toSixPlaces = numberFormat({ ...USD, maximumFractionDigits: 6 });

/** `12,345` */
export const formatCount = orUnknown(whole);

/** `9,999`, `12.3K`, `4.56M` */
export const formatTokens = orUnknown((tokens) => (tokens < 10_000 ? whole(tokens) : compact(tokens)));

/** From micros: `$12.35`, `$0.0123`, `$0.000042`. A cost above zero never reads as `$0.00`. */
export const formatUsd = orUnknown((micros) => {
  if (micros >= 1_000_000) return cents(micros / 1e6);
  return (micros >= 10_000 ? toFourPlaces : toSixPlaces)(micros / 1e6);
});

/** From micros, with every digit. */
export const formatUsdExact = orUnknown((micros) => toSixPlaces(micros / 1e6));

/** From USD per million tokens: `$0.30`, `$0.006`. */
export const formatPrice = orUnknown(toSixPlaces);

/** A request's or an attempt's cost: an amount, `unpriced` when only the price is missing, else unknown. */
export function formatCost(
  row: Pick<TokenCounts, 'prompt_tokens' | 'completion_tokens'> & { cost_micros: number | null },
): string {
  if (row.cost_micros !== null) return formatUsd(row.cost_micros);
  return row.prompt_tokens === null || row.completion_tokens === null ? UNKNOWN : 'unpriced';
}

/** From milliseconds: `0.4 ms`, `182 ms`, `1.2 s`, `2 min 5 s`, `3 h 20 min`. */
export const formatDuration = orUnknown((ms) => {
  if (ms < 9.95) return `${tenths(ms)} ms`;
  if (ms < 999.5) return `${whole(ms)} ms`;
  if (ms < 59_950) return `${tenths(ms / 1000)} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  const minutes = Math.round(seconds / 60);
  return `${whole(Math.floor(minutes / 60))} h ${minutes % 60} min`;
});

/** `42.5 tok/s`, `95.4K tok/s` */
export const formatRate = orUnknown((rate) => `${rate < 99.95 ? tenths(rate) : formatTokens(rate)} tok/s`);

/** From a fraction: `12.5%`. Only none reads as 0%, and only all as 100%. */
export const formatPercent = orUnknown((fraction) => {
  if (fraction === 0 || fraction >= 1) return `${whole(fraction * 100)}%`;
  if (fraction < 0.001) return '<0.1%';
  return `${tenths(Math.min(fraction * 100, 99.9))}%`;
});

/** `12 kB`, `3.4 MB` */
export function formatFileSize(bytes: number): string {
  if (bytes < 999_500) return `${whole(bytes / 1e3)} kB`;
  return bytes < 999_950_000 ? `${tenths(bytes / 1e6)} MB` : `${tenths(bytes / 1e9)} GB`;
}

/** `1 model`, `1,200 models` */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${whole(count)} ${count === 1 ? noun : nouns}`;
}

/** `Jan 4`, in local time, with the year when it is not this one. */
export function formatDate(ms: number, now = Date.now()): string {
  const date = new Date(ms);
  const year = date.getFullYear() === new Date(now).getFullYear() ? undefined : 'numeric';
  return date.toLocaleDateString('en-US', { year, month: 'short', day: 'numeric' });
}

/** `14:05:09`, in local time. */
export function formatTime(ms: number): string {
  return new Date(ms).toTimeString().slice(0, 8);
}

/** `Jan 4, 14:05:09` */
export function formatDateTime(ms: number, now = Date.now()): string {
  return `${formatDate(ms, now)}, ${formatTime(ms)}`;
}

/** What people see a backend as. */
export const nameOf = ({ id, label }: { id: string; label: string }): string => label || id;
