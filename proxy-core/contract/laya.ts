import { z } from 'zod';
import { modeSchema } from './switches';

export const BACKEND_ROLE = /^backend:([a-z0-9][a-z0-9_-]*)\/(.+)$/;

const isServiceUrl = (text: string): boolean => /^https?:\/\/[^\s@?#]+$/i.test(text) && z.url().safeParse(text).success;
const role = (fits: (text: string) => boolean, message: string) =>
  z
    .string()
    .trim()
    .max(512)
    .refine((text) => text === '' || BACKEND_ROLE.test(text) || fits(text), message)
    .default('');
const modelRole = () => role(() => false, 'Use backend:<id>/<model>');

/** An empty role is not filled. */
export const rolesSchema = z.strictObject({
  decider: role(isServiceUrl, 'Use backend:<id>/<model>, or an http(s) URL without a password or query'),
  /** The model to ask a decision service for. */
  decider_model: z.string().trim().max(256).default(''),
  classifier: modelRole(),
  narrator: modelRole(),
  /** The decider is asked for a message's class before the classifier is. */
  first_stage: z
    .strictObject({
      mode: modeSchema.default('off'),
      accept: z.number().min(0).max(1).default(0.8),
      timeout_ms: z.int().min(50).max(10_000).default(400),
    })
    .prefault({}),
});
export type Roles = z.infer<typeof rolesSchema>;

export const TEXTS_PER_MINUTE = 240;

const label = z.string().trim().min(1).max(200);
const labels = (most: number) =>
  z
    .array(label)
    .min(2)
    .max(most)
    .refine((given) => new Set(given).size === given.length, 'No label may stand twice');
const described = z
  .record(label, z.string().trim().max(400).nullable())
  .refine((given) => labels(20).safeParse(Object.keys(given)).success, 'Give 2 to 20 choices');

export const layaQuestionSchema = z
  .strictObject({
    question: z.string().trim().min(1).max(400),
    text: z.string().optional(),
    texts: z.array(z.string()).min(1).max(TEXTS_PER_MINUTE).optional(),
    choices: z.union([labels(20), described], 'Give 2 to 20 labels, as a list or with descriptions').optional(),
    scale: z.union([labels(10), z.int().min(2).max(10)], 'Give 2 to 10 levels, or their number').optional(),
    threshold: z.number().min(0).max(1).default(0.8),
    model: z.string().trim().max(256).optional(),
    deadline_ms: z.int().min(1).max(60_000).default(15_000),
  })
  .refine(({ text, texts }) => (text === undefined) !== (texts === undefined), 'Give either "text" or "texts"')
  .refine(({ choices, scale }) => !(choices && scale), 'Give "choices" or "scale", or neither for yes or no');
export type LayaQuestion = z.infer<typeof layaQuestionSchema>;

export interface LayaAnswer {
  label: string;
  /** Null, like `probs` and `score`, when the decider gives no probabilities. */
  p: number | null;
  sure: boolean;
  probs: Record<string, number> | null;
  /** On a scale: the label's place and the expected place, both counted from 0. */
  level?: number;
  score?: number | null;
  chars: number;
  read_chars: number;
  clipped: boolean;
}

export type LayaReply = { model: string; ms: number } & (LayaAnswer | { answers: LayaAnswer[] });

/** The answer of `GET /v1/conductor/decider`. */
export interface DeciderHealth {
  state: 'unset' | 'ready' | 'down';
  problem: string | null;
}
