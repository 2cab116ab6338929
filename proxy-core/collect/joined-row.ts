import { costMicros } from '../contract/cost';
import { addKnown } from '../contract/counts';
import type { AttemptRecord, JoinKind, LedgerRow } from '../contract/ledger';
import type { Report } from './batch';

export interface Join {
  report: Report;
  kind: JoinKind;
  engineVersion: string | null;
}

const sum = <Item>(items: Item[], term: (item: Item) => number | null): number | null =>
  items.reduce<number | null>((total, item) => addKnown(total, term(item)), null);
const rounded = (value: number | null) => (value === null ? null : Math.round(value * 1000) / 1000);

/** The recorded row with its engine's own figures laid over it. `joins` are by position among its attempts. */
export function joinedRow(row: LedgerRow, joins: ReadonlyMap<number, Join>): LedgerRow {
  const attempts = row.attempts.map((attempt, index) => withReport(attempt, joins.get(index)?.report));
  const inOrder = row.attempts.flatMap((_, index) => joins.get(index) ?? []);
  const reports = inOrder.map(({ report }) => report);
  const total = (field: Exclude<keyof Report, 'id' | 'finish_reason' | 'corrupted'>) =>
    rounded(sum(reports, (report) => report[field]));
  // Our own measure of decoding covers every attempt, so it gives way only to one that does too.
  const coversOutput = row.attempts.every((attempt, index) => !attempt.produced_output || joins.has(index));
  const decodeRate = rate(reports, 'decode_ms', ({ completion_tokens }) => (completion_tokens ?? 0) - 1);

  return {
    ...row,
    attempts,
    cached_tokens: sum(attempts, (attempt) => attempt.cached_tokens),
    cost_micros: sum(attempts, (attempt) => attempt.cost_micros),
    queue_ms: total('queue_ms') ?? row.queue_ms,
    prompt_ms: total('prefill_ms') ?? row.prompt_ms,
    prefill_tps: rate(reports, 'prefill_ms', evaluatedTokens) ?? row.prefill_tps,
    ...(coversOutput && decodeRate !== null && { decode_ms: total('decode_ms'), decode_tps: decodeRate }),
    preemptions: total('preemptions'),
    engine_finish: reports.at(-1)?.finish_reason ?? null,
    corrupted: reports.reduce<boolean | null>((any, { corrupted }) => any || (corrupted ?? any), null),
    l2_join: inOrder.every(({ kind }) => kind === 'exact') ? 'exact' : 'approximate',
    blocks: total('spec_verify_ct'),
    draft_tokens: total('spec_draft_tokens'),
    draft_accepted: total('spec_accepted'),
    engine_version: inOrder.at(-1)?.engineVersion ?? null,
  };
}

/** The prompt tokens that the engine had to compute. */
export function evaluatedTokens({ prompt_tokens, cached_tokens }: Report): number | null {
  return prompt_tokens === null || cached_tokens === null ? null : Math.max(0, prompt_tokens - cached_tokens);
}

/** Tokens per second, over the reports that state both. */
function rate(reports: Report[], time: 'prefill_ms' | 'decode_ms', tokensOf: (report: Report) => number | null) {
  const timed = reports.filter((report) => report[time] && (tokensOf(report) ?? 0) > 0);
  const ms = sum(timed, (report) => report[time]);
  return ms && rounded(((sum(timed, tokensOf) ?? 0) / ms) * 1000);
}

/** A cached count without the prompt's own would be a part of nothing, so an attempt without usage keeps its nulls. */
function withReport(attempt: AttemptRecord, report: Report | undefined): AttemptRecord {
  if (!report || report.cached_tokens === null || attempt.prompt_tokens === null) return attempt;
  const counted = { ...attempt, cached_tokens: Math.min(report.cached_tokens, attempt.prompt_tokens) };
  const cost_micros = costMicros(counted, attempt.rates);
  return { ...counted, cost_micros, budget_micros: cost_micros ?? attempt.budget_micros };
}
