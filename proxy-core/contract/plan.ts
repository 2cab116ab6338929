import { z } from 'zod';
import { modeSchema } from './switches';

export const EFFORTS = ['off', 'low', 'medium', 'high', 'xhigh'] as const;
export const effortSchema = z.enum(EFFORTS);
export type EffortLevel = z.infer<typeof effortSchema>;

/** The answer to a question about packages or skills that picks nothing. */
export const NONE = 'none';

export const nameSchema = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_-]{0,63}$/, 'Use up to 64 lower-case letters, digits, - and _');
const idSchema = nameSchema.refine((id) => id !== NONE, `"${NONE}" is taken`);
/** An id that no entry has, but for the one that is being edited. */
export const freeId = (entries: object, own: string) =>
  idSchema.refine((id) => id === own || !Object.hasOwn(entries, id), 'That id is taken');
const shareSchema = z.number().min(0).max(1);

export const classSchema = z.strictObject({
  /** What the classifier reads. */
  description: z.string().trim().min(1).max(200),
  effort: effortSchema,
  /** Packages that always enter the note. */
  core: z.array(idSchema).max(12).default([]),
  /** Packages of which the second question picks at most one. */
  optional: z.array(idSchema).max(12).default([]),
  /** Whether it also holds for later messages that cannot be asked about. */
  lasting: z.boolean().default(true),
});
export type TaskClass = z.infer<typeof classSchema>;

export const routerSchema = z.strictObject({
  classes: z
    .record(idSchema, classSchema)
    .refine((classes) => Object.keys(classes).length > 0, 'Keep at least one class'),
  accept: shareSchema.default(0.45),
  replace: shareSchema.default(0.8),
  pick: shareSchema.default(0.6),
  deadline_ms: z.int().min(50).max(30_000).default(2000),
  /** Ask nothing that could push a conversation out of a one-slot engine's cache. */
  spare_cache: z.boolean().default(true),
  skills: modeSchema.default('shadow'),
  /** Whose words the journal keeps, so that a class can be judged. */
  keep_words: z.enum(['with_tools', 'always']).default('with_tools'),
});
export type RouterSettings = z.infer<typeof routerSchema>;

export const ABILITIES = ['shell', 'write'] as const;
export type Ability = (typeof ABILITIES)[number];

export const packageSchema = z.strictObject({
  description: z.string().trim().max(200).default(''),
  /** The first of these three that is not empty gives its text. `file` lies in the conductor's folder. */
  text: z.string().max(28_000).default(''),
  file: z.string().trim().default(''),
  library: z.string().trim().default(''),
  enabled: z.boolean().default(true),
  max_tokens: z.int().min(1).max(8000).default(400),
  /** It enters whatever the class. */
  general: z.boolean().default(false),
  requires_tools: z.array(z.enum(ABILITIES)).default([]),
  /** The package that stands in when those tools are not offered. */
  fallback: z.string().trim().default(''),
});
export type Package = z.infer<typeof packageSchema>;

export const packagesSchema = z.strictObject({ packages: z.record(idSchema, packageSchema) });
export type PackageSettings = z.infer<typeof packagesSchema>;

/** The answer of `GET /v1/conductor/packages`. */
export interface PackageReport {
  id: string;
  /** An estimate. */
  tokens: number | null;
  /** Why it is skipped or cut short. */
  problem: string | null;
}

const PLACES = ['system', 'last_message', 'header', 'lone_message'] as const;

export const shapeSchema = z
  .strictObject({
    name: z.string().trim().min(1).max(80),
    kind: z.enum(['side', 'compaction']).default('side'),
    /** From this client the phrase counts anywhere in its place; from any other, only at the start. */
    client: z.string().trim().default(''),
    place: z.enum(PLACES).default('system'),
    header: z.string().trim().toLowerCase().default(''),
    phrase: z.string().trim().max(200).default(''),
    /** Whether such a request may offer tools. */
    tools: z.boolean().default(false),
    cap: z.int().min(1).nullable().default(null),
    /** The answer must be JSON, whether or not the request says so. */
    json: z.boolean().default(false),
    thinking_off: z.boolean().default(true),
    /** The tag that a summary must stay within. */
    inside: z
      .string()
      .regex(/^[\w-]*$/, 'Give the tag’s name alone')
      .default(''),
  })
  .refine(({ place, phrase }) => place === 'lone_message' || phrase !== '', {
    path: ['phrase'],
    error: 'Give a phrase',
  });
export type Shape = z.infer<typeof shapeSchema>;

export const shapesSchema = z.strictObject({ shapes: z.array(shapeSchema).max(200) });
export type ShapeSettings = z.infer<typeof shapesSchema>;

export type QuestionName = 'first_stage' | 'class' | 'package' | 'skill';

/** One question of the router, and what came of it. */
export interface Stage {
  question: QuestionName;
  choice: string | null;
  confidence: number | null;
  ms: number;
  accepted: boolean;
  cached?: boolean;
  error?: string;
}

/** Where a turn's class came from, or why nothing was asked. */
export type ClassSource =
  | 'question'
  | 'first_stage'
  | 'unsure'
  | 'failed'
  | 'tool_turn'
  | 'after_compaction'
  | 'pointless'
  | 'spared_cache'
  | 'no_room'
  | 'off';

export const routeTestSchema = z.strictObject({
  text: z.string().trim().min(1, 'Type a message').max(100_000),
  model: z.string().min(1, 'Choose a model'),
  tools: z.boolean().default(true),
});

/** The answer of `POST /v1/conductor/route`: what a first message would get with every group on. */
export interface RouteTest {
  profile: string;
  classifier: string;
  class_id: string;
  source: ClassSource;
  stages: Stage[];
  effort: EffortLevel;
  fields: Record<string, unknown>;
  packages: string[];
  note: string;
}
