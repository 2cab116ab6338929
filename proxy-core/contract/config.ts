import { z } from 'zod';
import { MODES } from './modes';
import { priceSchema } from './price';
import { featureSwitchesSchema, modeSchema } from './switches';

export const backendIdSchema = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_-]{0,31}$/, 'Use up to 32 lower-case letters, digits, - and _');

const modelIdSchema = z.string().trim().min(1).max(256);
/** Each entry is `backend` or `backend/model`. */
const fallbackSchema = z.array(modelIdSchema).max(8);

export const budgetSchema = z.strictObject({ usd: z.number().positive().max(1e9), period: z.enum(['day', 'month']) });
export type Budget = z.infer<typeof budgetSchema>;

export const modelSettingsSchema = z.strictObject({
  public_id: modelIdSchema.nullable().default(null),
  /** Models with the same pool id share its requests. */
  pool: modelIdSchema.nullable().default(null),
  enabled: z.boolean().default(true),
  context_length: z.int().positive().nullable().default(null),
  price: priceSchema.nullable().default(null),
  /** When not empty, replaces the backend's list. */
  fallback: fallbackSchema.default([]),
  features: featureSwitchesSchema.default({}),
});
export type ModelSettings = z.infer<typeof modelSettingsSchema>;

const exporterUrlSchema = z
  .string()
  .trim()
  .overwrite((url) => (url === '' || url.includes('://') ? url : `http://${url}`))
  .refine(
    (url) => url === '' || (z.url({ protocol: /^https?$/ }).safeParse(url).success && !/[\s@?]/.test(url)),
    'Use a URL such as http://gpu-box:9100, without a password or a query',
  );

/** A null timeout is the kind's default. */
export const backendFieldsSchema = z.strictObject({
  id: backendIdSchema,
  kind: z.string(),
  url: z.string(),
  label: z.string().trim().max(80).default(''),
  enabled: z.boolean().default(true),
  models_mode: z.enum(['discover', 'list']).default('discover'),
  models: z.array(modelIdSchema).default([]),
  fallback: fallbackSchema.default([]),
  max_inflight: z.int().min(1).max(4096).nullable().default(null),
  inject_usage: z.boolean().default(true),
  timeout_connect: z.number().min(0.1).max(120).nullable().default(null),
  timeout_first_byte: z.number().min(1).max(3600).nullable().default(null),
  timeout_idle: z.number().min(1).max(3600).nullable().default(null),
  protocols: z.enum(['auto', 'native', 'translate']).default('auto'),
  /** Where its machine is read. `exporter` reads the two URLs. */
  host: z.enum(['auto', 'same', 'exporter', 'off']).default('auto'),
  host_url: exporterUrlSchema.default(''),
  host_dcgm_url: exporterUrlSchema.default(''),
  harness: modeSchema.default('off'),
  harness_profile: z.string().trim().max(64).default(''),
  /** Memory's idle writer. `auto` follows the setting on the Memory screen, and is off for a paid cloud model. */
  writer: z.enum(['auto', ...MODES]).default('auto'),
  writer_usd_day: z.number().min(0).max(1e6).default(0.25),
  writer_runs_day: z.int().min(0).max(100_000).default(48),
  writer_prompt_tokens: z.int().min(1000).max(10_000_000).default(32_000),
  budget: budgetSchema.nullable().default(null),
});
export type BackendFields = z.infer<typeof backendFieldsSchema>;

export const ruleSchema = z.strictObject({
  id: z.string().optional(),
  pattern: modelIdSchema,
  backend: backendIdSchema,
  enabled: z.boolean().default(true),
});
export type Rule = Required<z.infer<typeof ruleSchema>>;

export const userFieldsSchema = z.strictObject({
  label: z.string().trim().min(1).max(80),
  enabled: z.boolean().default(true),
  /** Globs over model ids; null allows every model. */
  models: z.array(modelIdSchema).nullable().default(null),
  budget: budgetSchema.nullable().default(null),
});
export type UserFields = z.infer<typeof userFieldsSchema>;

const hostSchema = z
  .string()
  .trim()
  .refine(
    (host) => z.union([z.ipv6(), z.hostname()]).safeParse(host).success,
    'Use an address such as 127.0.0.1 or 0.0.0.0, without a port',
  );

export const settingsSchema = z.strictObject({
  host: hostSchema.default('127.0.0.1'),
  port: z.int().min(0).max(65_535).default(8484),
  retention_days: z.int().min(1).max(36_500).default(400),
});
export type Settings = z.infer<typeof settingsSchema>;

export interface Backend extends BackendFields {
  /** Plain text, for the upstream request alone. */
  key: string | null;
  /** A key is stored, but the master key that opens it is out of reach. */
  key_locked: boolean;
  /** By upstream model id. */
  model_settings: ReadonlyMap<string, ModelSettings>;
}

export interface User extends UserFields {
  id: string;
  /** Hex. The ledger's `client_id` is `k:` and its first 12 digits. */
  key_sha256: string;
}

/** Set at the start by variables and flags; never stored. */
export interface AccessPolicy {
  admin_token: string | null;
  /** With an admin password, local callers must sign in too. */
  dashboard_login: boolean;
  trust_loopback: boolean;
  /** Lower-case names, without ports. */
  allowed_hosts: string[];
  /** Each as `new URL(…).origin` writes it. */
  allowed_origins: string[];
}

/** What a request reads: immutable, and swapped whole on each change. */
export interface ConfigSnapshot {
  version: number;
  backends: readonly Backend[];
  rules: readonly Rule[];
  users: readonly User[];
  settings: Settings;
  access: AccessPolicy;
}

/** The part of the config store that the rest of the core depends on. */
export interface ConfigSource {
  readonly snapshot: ConfigSnapshot;
  /** Calls `listener` after each swap; returns the way to stop. */
  subscribe(listener: (snapshot: ConfigSnapshot) => void): () => void;
}
