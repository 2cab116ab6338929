import clsx from 'clsx';
import { formatDate, formatUsd } from '../../proxy-core/contract/format';
import type { BudgetStatus } from '../../proxy-core/contract/live';
import { TONE_FILL, type Tone } from '../ui/tone';
import { describeBudget } from './budget-text';

const WARNING_SHARE = 0.8;

export function BudgetMeter({ status }: { status: BudgetStatus }) {
  const { spent_micros: spent, reserved_micros: reserved } = status;
  const limit = status.usd * 1e6;
  const usedUp = spent >= limit;
  const tone: Tone = usedUp ? 'bad' : spent >= limit * WARNING_SHARE ? 'warn' : 'accent';
  const width = (micros: number) => `${Math.min(micros / limit, 1) * 100}%`;
  const resets = status.period === 'day' ? 'at midnight' : formatDate(status.resets_ms);
  return (
    <div className="text-xs tabular-nums">
      <p className="flex justify-between gap-3">
        <span className="truncate text-muted">
          <strong className="font-semibold text-ink text-sm">{formatUsd(spent)}</strong> of {describeBudget(status)}
          {reserved > 0 && `, ${formatUsd(reserved)} held`}
        </span>
        <span className="shrink-0 self-end text-muted">
          {usedUp ? (
            <strong className="font-semibold text-bad">Used up</strong>
          ) : (
            `${Math.floor((spent / limit) * 100)}%`
          )}{' '}
          · resets {resets}
        </span>
      </p>
      <div aria-hidden className="mt-1 flex h-1.5 overflow-hidden rounded-full bg-hover">
        <div className={clsx('shrink-0', TONE_FILL[tone])} style={{ width: width(spent) }} />
        <div className={clsx('opacity-40', TONE_FILL[tone])} style={{ width: width(reserved) }} />
      </div>
    </div>
  );
}
