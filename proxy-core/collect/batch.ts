import { z } from 'zod';

export const MAX_BATCH_MEBIBYTES = 8;
const MAX_ITEMS = 10_000;
const MAX_ID_LENGTH = 512;

const optional = <Schema extends z.ZodType>(schema: Schema) => schema.nullable().default(null);
const count = optional(z.int().min(0).max(1e12));
const amount = optional(z.number().min(0).max(1e12));
const share = optional(z.number().min(0).max(1));
const word = optional(z.string().max(64));
/** Since 1970, on the engine's clock. */
const seconds = optional(z.number().min(0));

/** The length is checked first, so that a huge list is refused without a look at each item. */
const listOf = <Item>(item: z.ZodType<Item>) => z.array(z.unknown()).max(MAX_ITEMS).pipe(z.array(item)).default([]);

const reportSchema = z.object({
  seq: z.int().min(0),
  id: optional(z.string().max(MAX_ID_LENGTH)),
  t_end: seconds,
  prompt_tokens: count,
  completion_tokens: count,
  cached_tokens: count,
  queue_ms: amount,
  prefill_ms: amount,
  decode_ms: amount,
  preemptions: count,
  finish_reason: word,
  corrupted: optional(z.boolean()),
  spec_verify_ct: count,
  spec_draft_tokens: count,
  spec_accepted: count,
});

const stepSchema = z.object({
  seq: z.int().min(0),
  /** Which of an engine's data-parallel schedulers it tells of. */
  rank: z.int().min(0).max(1023).default(0),
  running: count,
  waiting: count,
  kv_usage: share,
  cache_hit_rate: share,
  gen_tps: amount,
  // The rest count what has happened since the step before.
  tokens: count,
  prefix_queries: count,
  prefix_hits: count,
  preempted: count,
  retracted: count,
  spec: optional(z.object({ drafts: count, draft_tokens: count, accepted: count })),
});

export const batchSchema = z.object({
  engine_version: word,
  /** One process of the plugin. Its `seq` only rises. */
  instance: z.string().min(1).max(128),
  sent_at: seconds,
  requests: listOf(reportSchema),
  steps: listOf(stepSchema),
});

/** What an engine measured of one finished request. */
export type Report = z.infer<typeof reportSchema>;
export type Step = z.infer<typeof stepSchema>;
export type PluginBatch = z.infer<typeof batchSchema>;

export interface Receipt {
  accepted: { requests: number; steps: number };
  joined: number;
}
