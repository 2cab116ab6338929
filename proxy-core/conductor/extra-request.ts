import type { Target } from '../backends/target';
import { addCounts, NO_COUNTS } from '../contract/counts';
import type { ExtraRequest } from '../contract/journal';
import type { AttemptRecord } from '../contract/ledger';
import { asArray, asObject, type JsonObject, parseObject } from '../protocols/json';

// What the conductor's own requests have in common.

/** What an engine answers to a request that it does not understand. */
export const REFUSED: ReadonlySet<number> = new Set([400, 422, 501]);

/** A request of the conductor's own, for the journal. Undefined when it was never sent. */
export function extraRequestOf(attempt: AttemptRecord | undefined): ExtraRequest | undefined {
  if (!attempt || attempt.outcome === 'skipped') return undefined;
  const { cost_micros, outcome, error_type, duration_ms } = attempt;
  // Adding to nothing picks the counts out of the attempt.
  return { usage: addCounts(NO_COUNTS, attempt), cost_micros, outcome, error: error_type, duration_ms };
}

/** The id that routes a request to exactly this model. */
export const modelId = ({ backend, model }: Target): string => `${backend.id}/${model}`;

export const choiceIn = (completion: string): JsonObject => asObject(asArray(parseObject(completion)?.choices)[0]);
