import { formatUsd, UNKNOWN } from '../../proxy-core/contract/format';
import type { Traffic } from '../../proxy-core/contract/parallel';

const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

export function formatBytes(bytes: number | null): string {
  if (bytes === null) return UNKNOWN;
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  const value = bytes / 1024 ** power;
  return `${value.toFixed(power > 0 && value < 100 ? 1 : 0)} ${BYTE_UNITS[power]}`;
}

export const formatFlow = (bytes: number | null): string => (bytes === null ? UNKNOWN : `${formatBytes(bytes)}/s`);

export const runningOf = ({ states }: Traffic): number =>
  states.waiting + states.thinking + states.tool_call + states.writing;

export function minuteCost({ cost_minute_micros, costless_minute }: Traffic): string {
  if (cost_minute_micros === null) return 'unpriced';
  return `${costless_minute > 0 ? '≥ ' : ''}${formatUsd(cost_minute_micros)}`;
}

/** The parts that are known, on one line. */
export const joined = (...parts: (string | false | null)[]): string => parts.filter(Boolean).join(' · ');
