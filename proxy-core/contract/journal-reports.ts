import { z } from 'zod';
import { JOURNAL_KINDS, TASKS, type Task } from './journal';
import { type FeatureGroup, type Mode, modeSchema } from './switches';

const flag = z.stringbool().optional();

export const journalQuerySchema = z.object({
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .transform((limit) => Math.min(limit, 1000))
    .default(100),
  cursor: z.coerce.number().int().positive().optional(),
  since_ms: z.coerce.number().int().optional(),
  kind: z.enum(JOURNAL_KINDS).optional(),
  task: z.enum(TASKS).optional(),
  guard: z.string().optional(),
  mode: modeSchema.optional(),
  backend: z.string().optional(),
  profile: z.string().optional(),
  client_kind: z.string().optional(),
  session_key: z.string().optional(),
  request_id: z.string().optional(),
  label: z.enum(['right', 'wrong', 'none']).optional(),
  acted: flag,
  /** Only the rows that Compare counts: those that can be labelled. */
  verdicts: flag,
});
export type JournalQuery = z.infer<typeof journalQuerySchema>;

/** Sums over second requests. Each is null when none of them reported it. */
export interface ExtraCost {
  extra_requests: number;
  extra_tokens: number | null;
  extra_cost_micros: number | null;
  /** Second requests without a cost, which makes the sum a floor. */
  extra_uncosted: number;
}

export interface GroupCost extends ExtraCost {
  backend: string;
  model: string;
  feature: FeatureGroup;
}

/** The verdicts of one guard on one backend in one mode. */
export interface VerdictTally extends ExtraCost {
  backend: string;
  guard: string;
  /** A guard's decisions have a task, and the router's a profile. */
  task: Task | null;
  profile: string | null;
  mode: Mode;
  verdicts: number;
  requests: number;
  labelled: number;
  right: number;
  rescued: number;
  gave_up: number;
  /** How long answers went on after verdicts that did not cut them, less those labelled wrong. */
  ran_on_ms: number;
}

export interface JournalTotals extends ExtraCost {
  turns: number;
  sessions: number;
  acts: number;
  /** Requests, not verdicts. */
  rescued: number;
  shadowed: number;
  gave_up: number;
  faults: number;
}

/** How often the classifier gave one answer where another was right. `actual` is null when the label did not say. */
export interface Confusion {
  answered: string;
  actual: string | null;
  count: number;
}

export interface SessionSummary {
  session_key: string;
  client_kind: string;
  user: string | null;
  backend: string;
  model: string;
  class_id: string | null;
  first_ms: number;
  last_ms: number;
  turns: number;
  notes: number;
  findings: number;
}
