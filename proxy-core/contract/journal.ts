import { z } from 'zod';
import type { AttemptRecord, TokenCounts } from './ledger';
import { type ClassSource, type EffortLevel, nameSchema, type Stage } from './plan';
import type { FeatureGroup, Mode } from './switches';

/**
 * A conducted request writes one `route` or `side` row, and a `monitor` row per verdict and a `question` row per
 * question asked. The others tell of notes, and of visits to the library and Laya, which belong to no request.
 */
export const JOURNAL_KINDS = ['route', 'side', 'monitor', 'question', 'memory', 'library', 'laya'] as const;
export type JournalKind = (typeof JOURNAL_KINDS)[number];

export const TASKS = ['D1', 'D2', 'A1', 'E1', 'C1', 'C2', 'C3', 'C4'] as const;
export type Task = (typeof TASKS)[number];

/** Before sending, while streaming, at the end of an answer without calls, and on held calls. */
export type SafePoint = 'SP4' | 'SP1' | 'SP2' | 'SP3';

export type Decision =
  | 'PROMPT_TAIL_NOTE'
  | 'CLOSE_REASONING'
  | 'STOP_CALL'
  | 'CONTINUE_HIDDEN'
  | 'REPAIR_CALL'
  | 'REGENERATE_CALL'
  | 'GIVE_UP'
  | 'PASS';

/** What was done about the decision, or in shadow would have been. */
export type Action = 'continue_message' | 'ask_again' | 'nudge' | 'regenerate' | 'repair' | 'stop' | 'note' | 'none';

export type Outcome =
  /** The act led to an answer that no acting guard objected to. */
  | 'rescued'
  /** The second answer needed help as well. */
  | 'recurred'
  /** The second request failed. */
  | 'failed'
  /** The client left first. */
  | 'abandoned'
  | 'stopped'
  /** The answer went to the client as the model wrote it. */
  | 'unchanged'
  /** The conductor itself failed, and stood aside. */
  | 'fault';

/** Why a verdict was only journaled. */
export type ShadowReason =
  | 'mode'
  | 'group'
  | 'profile'
  | 'guard'
  | 'words_uncalibrated'
  | 'no_continue_final_message'
  | 'answer_started'
  | 'wrong_form'
  | 'superseded';

export type Limit = 'tries' | 'follow_ups' | 'acts_per_request' | 'acts_per_session_hour';

export interface ExtraRequest {
  usage: TokenCounts;
  cost_micros: number | null;
  outcome: AttemptRecord['outcome'];
  error: string | null;
  duration_ms: number;
}

interface MonitorDetail {
  shadow_reason?: ShadowReason;
  /** The limit behind a GIVE_UP. */
  limit?: Limit;
  extra_request?: ExtraRequest;
  /** The status with which the backend refused to continue the message, so that it was asked again instead. */
  continuation_refused?: number;
  /** How an answer went on after a verdict that did not cut it. */
  ran_on?: { ms: number; characters: number; finish: string | null };
}

export const labelSchema = z.strictObject({
  label: z.enum(['right', 'wrong', 'clear']),
  note: z.string().trim().max(500).default(''),
  /** For a class that was wrong, the right one. */
  class_id: nameSchema.optional(),
});
export type LabelChange = z.infer<typeof labelSchema>;

interface SharedColumns {
  ts_ms: number;
  request_id: string;
  session_key: string;
  kind: JournalKind;
  task: Task | null;
  /** The mode that this row was decided under. */
  mode: Mode;
  client_kind: string;
  user: string | null;
  profile: string;
  backend: string;
  model: string;
  /** The group whose switch governs the row, and which its second request is charged to. */
  feature: FeatureGroup | null;
  acted: boolean;
  /** Null while it is not known. */
  outcome: Outcome | null;
}

/** What one group did to a request, or in shadow would have. */
export interface PlanDecision {
  group: FeatureGroup;
  acted: boolean;
  /** A verb phrase in the past tense. */
  what: string;
}

export interface RouterColumns {
  class_id: string | null;
  confidence: number | null;
  source: ClassSource | null;
  /** Whether the session kept its class. */
  kept: boolean | null;
  stages: Stage[] | null;
  classifier_ms: number | null;
  effort: EffortLevel | null;
  decisions: PlanDecision[] | null;
  /** The packages in a new note, and the indexes of the messages whose notes were replayed. */
  injected: string[] | null;
  replayed: number[] | null;
  /** The groups that were in shadow. */
  shadow: FeatureGroup[] | null;
  changed: boolean | null;
  extra: { proxy: { backend: string; model: string; switches: Record<FeatureGroup, Mode> } } | null;
}

interface MonitorColumns {
  /** On any row that can be labelled: a guard's id, a question's name, `side` or `compaction`. */
  guard: string | null;
  sp: SafePoint | null;
  rule: string | null;
  /** What was seen, as a sentence. The model's own words are kept apart, as the row's excerpt. */
  trigger: string | null;
  decision: Decision | null;
  action: Action | null;
  /** How much longer the second request's prompt was than the one before it, when the backend counted both. */
  hidden_tokens: number | null;
  /** Known only where the backend reports usage as it goes. */
  tokens_at_cut: number | null;
  detail: MonitorDetail | null;
}

export interface JournalRow extends SharedColumns, RouterColumns, MonitorColumns {
  id: number;
  label: 'right' | 'wrong' | null;
  label_note: string | null;
  label_class: string | null;
  labelled_at: number | null;
  /** The user's words, on a `route` row that keeps them. */
  digest: string | null;
  excerpt_id: string | null;
  hidden_text_id: string | null;
}

/** Masked. Null when never kept, expired or erased. */
export interface JournalTexts {
  /** What the model wrote. */
  excerpt: string | null;
  /** What the conductor told the model, or would have. */
  hidden_text: string | null;
}

export interface JournalEntry extends SharedColumns, Partial<RouterColumns & MonitorColumns & JournalTexts> {
  /** Recording a key again updates that row. Its label stays, and so does a text that is not given again. */
  key: string;
}

/** The part of the ledger that the conductor depends on. */
export interface JournalSink {
  /** Never blocks and never throws. */
  record(entry: JournalEntry): void;
}
