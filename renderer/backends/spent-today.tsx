import { formatUsd, plural } from '../../proxy-core/contract/format';
import type { UsageBreakdown } from '../../proxy-core/contract/usage';
import { withQuery } from '../api/client';
import { useApi } from '../api/queries';

const TODAY = withQuery('/v1/usage/breakdown', {
  range: 'today',
  tz: Intl.DateTimeFormat().resolvedOptions().timeZone,
});

export function SpentToday({ backend }: { backend: string }) {
  const { data } = useApi<UsageBreakdown>('usage', TODAY);
  const totals = data?.backend.find(({ value }) => value === backend);
  if (!totals) return data && <p className="text-muted">Idle today</p>;
  const { cost_micros: cost, requests, unpriced, unmeasured } = totals;
  const floor = cost !== null && unpriced + unmeasured > 0 ? 'At least ' : '';
  return (
    <p className="tabular-nums">
      {cost === null && unpriced > 0 ? 'Unpriced' : floor + formatUsd(cost)}
      <span className="block text-muted text-xs">{plural(requests, 'request')} today</span>
    </p>
  );
}
