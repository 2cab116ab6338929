import { type CompareRow, type MonitorSettings, PROMOTION } from '../contract/conductor';
import type { VerdictTally } from '../contract/journal-reports';
import { GUARDS } from './all-guards';
import { promotedOn } from './switches';

const Z_95 = 1.959964;

/** Wilson's score interval, which stays honest for few labels and for a precision near 1. */
export function wilsonInterval(right: number, labelled: number): [low: number, high: number] {
  const squared = Z_95 ** 2;
  const centre = (right + squared / 2) / (labelled + squared);
  const half = (Z_95 * Math.sqrt((right * (labelled - right)) / labelled + squared / 4)) / (labelled + squared);
  return [Math.max(0, centre - half), Math.min(1, centre + half)];
}

/** The router's other decisions are in shadow only where a switch says so, and no promotion lifts a switch. */
export const canBePromoted = (id: string): boolean => id === 'skill' || GUARDS.some((guard) => guard.id === id);

export function compareRow(tally: VerdictTally, monitor: MonitorSettings): CompareRow {
  const { right, labelled, mode, backend, guard } = tally;
  const precision = labelled > 0 ? right / labelled : null;
  const promoted = promotedOn(monitor, backend).includes(guard);
  const proven = labelled >= PROMOTION.labels && right / labelled >= PROMOTION.precision;
  return {
    ...tally,
    precision,
    interval: precision === null ? null : wilsonInterval(right, labelled),
    promoted,
    promotable: proven && mode === 'shadow' && !promoted && canBePromoted(guard),
  };
}

export function withPromotion(
  monitor: MonitorSettings,
  backend: string,
  guard: string,
  promote: boolean,
): MonitorSettings {
  const others = promotedOn(monitor, backend).filter((id) => id !== guard);
  const entries = Object.entries({ ...monitor.promoted, [backend]: promote ? [...others, guard] : others });
  return { ...monitor, promoted: Object.fromEntries(entries.filter(([, guards]) => guards.length > 0)) };
}
