import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type CostLine, costLines, missingRate } from '../../proxy-core/contract/cost';
import { formatCost, formatCount, formatPrice, formatUsdExact } from '../../proxy-core/contract/format';
import type { AttemptRecord, LedgerRow } from '../../proxy-core/contract/ledger';
import { withQuery } from '../api/client';

const PARTS: Record<CostLine['part'], string> = {
  input: 'Input, uncached',
  cached_input: 'Cached input',
  cache_write: 'Cache write',
  cache_write_1h: 'Cache write, one hour',
  output: 'Output',
  audio_input: 'Audio input',
  audio_output: 'Audio output',
  image_output: 'Image output',
  web_search: 'Web searches',
  file_search: 'File searches',
};

/** Tokens times the prices that applied when the request was made. */
export function CostArithmetic({ row }: { row: LedgerRow }) {
  return (
    <table aria-label="Cost arithmetic" className="w-full text-right tabular-nums [&_th]:text-left [&_tr>*]:py-0.5">
      {row.attempts.map((attempt, index) => (
        <tbody key={index}>
          {(row.attempts.length > 1 || attempt.offpeak) && (
            <tr>
              <th scope="rowgroup" colSpan={4} className="font-medium normal-nums">
                {attempt.backend}/{attempt.backend_model}
                {attempt.offpeak && ', at off-peak prices'}
              </th>
            </tr>
          )}
          <Lines attempt={attempt} />
        </tbody>
      ))}
      <tfoot className="border-t font-semibold">
        <tr>
          <th scope="row" colSpan={3}>
            {row.partial ? 'Total of what was measured' : 'Total'}
          </th>
          <td>{row.cost_micros === null ? formatCost(row) : formatUsdExact(row.cost_micros)}</td>
        </tr>
      </tfoot>
    </table>
  );
}

function Lines({ attempt }: { attempt: AttemptRecord }) {
  const lines = costLines(attempt, attempt.rates);
  if (!lines) {
    return (
      <tr>
        <td colSpan={4} className="text-left text-muted normal-nums">
          {whyNoCost(attempt)}
        </td>
      </tr>
    );
  }
  return lines
    .filter(({ tokens }) => tokens > 0)
    .map(({ part, tokens, usd_per_million }) => (
      <tr key={part}>
        <th scope="row" className="font-normal text-muted">
          {PARTS[part]}
        </th>
        <td>{formatCount(tokens)}</td>
        <td className="text-muted">× {formatPrice(usd_per_million)} / M</td>
        <td>{formatUsdExact(tokens * usd_per_million)}</td>
      </tr>
    ));
}

function whyNoCost(attempt: AttemptRecord): ReactNode {
  if (attempt.outcome === 'skipped') return 'Nothing was sent.';
  if (attempt.prompt_tokens === null || attempt.completion_tokens === null) {
    const reserved =
      attempt.budget_micros > 0 ? ` Budgets count the ${formatUsdExact(attempt.budget_micros)} reserved for it.` : '';
    return `The backend reported no usage.${reserved}`;
  }
  if (attempt.rates) return `Its price had no rate for ${missingRate(attempt, attempt.rates)}.`;
  return (
    <>
      The model had no price.{' '}
      <Link href={withQuery(`/backends/${attempt.backend}/models`, { model: attempt.backend_model })} className="link">
        Set one for later requests
      </Link>
    </>
  );
}
