import clsx from 'clsx';
import { formatDuration } from '../../proxy-core/contract/format';
import type { AttemptRecord, LedgerRow } from '../../proxy-core/contract/ledger';
import { Badge } from '../ui/badge';
import { TONE_FILL, type Tone } from '../ui/tone';

const PURPOSES: Record<AttemptRecord['purpose'], string> = {
  first: 'First try',
  retry: 'Retry',
  fallback: 'Fallback',
  follow_up: "The conductor's follow-up",
};

const OUTCOMES: Record<AttemptRecord['outcome'], { label: string; tone: Tone }> = {
  ok: { label: 'Answered', tone: 'good' },
  failed: { label: 'Failed', tone: 'bad' },
  abandoned: { label: 'Cancelled', tone: 'neutral' },
  skipped: { label: 'Not sent', tone: 'warn' },
  cut: { label: 'Stopped by the conductor', tone: 'accent' },
};

/** Each attempt, with a bar that shows its place in the request's time. */
export function Attempts({ row }: { row: LedgerRow }) {
  const share = (ms: number) => `${Math.min(100, (ms / row.total_ms) * 100)}%`;
  return (
    <ol aria-label="Attempts" className="grid grid-cols-1 gap-2">
      {row.attempts.map((attempt, index) => {
        const { label, tone } = OUTCOMES[attempt.outcome];
        const facts = [
          PURPOSES[attempt.purpose],
          attempt.upstream_status && `HTTP ${attempt.upstream_status}`,
          attempt.endpoint !== row.endpoint && `translated to ${attempt.endpoint}`,
          formatDuration(attempt.duration_ms),
        ];
        return (
          <li key={index} className="rounded-lg border px-3 py-2 [overflow-wrap:anywhere]">
            <div className="flex items-start justify-between gap-3">
              <span className="font-medium">
                {attempt.backend}/{attempt.backend_model}
              </span>
              <Badge tone={tone}>{label}</Badge>
            </div>
            <p className="text-muted text-xs">{facts.filter(Boolean).join(' · ')}</p>
            {attempt.error_type && <p className="mt-1">{attempt.error_message ?? attempt.error_type}</p>}
            <div aria-hidden className="mt-2 h-1 overflow-hidden rounded-full bg-hover">
              <div
                className={clsx('h-full min-w-1 rounded-full', TONE_FILL[tone])}
                style={{ marginLeft: share(attempt.started_ms), width: share(attempt.duration_ms) }}
              />
            </div>
          </li>
        );
      })}
    </ol>
  );
}
