import { formatCount, formatUsd } from './format';
import type { Totals } from './usage';

type Gaps = Pick<Totals, 'unpriced' | 'unmeasured'>;

/** An amount, `unpriced` when only prices are missing, else unknown. */
export function formatTotalCost({ cost_micros, unpriced }: Pick<Totals, 'cost_micros' | 'unpriced'>): string {
  return cost_micros === null && unpriced > 0 ? 'unpriced' : formatUsd(cost_micros);
}

/** What a sum of cost leaves out: `12 unpriced, 3 unmeasured`, or nothing. */
export function costGaps(gaps: Gaps): string {
  return (['unpriced', 'unmeasured'] as const)
    .filter((gap) => gaps[gap] > 0)
    .map((gap) => `${formatCount(gaps[gap])} ${gap}`)
    .join(', ');
}

/** What a sum of tokens leaves out. */
export function tokenGaps({ unmeasured }: Gaps): string {
  return costGaps({ unpriced: 0, unmeasured });
}
