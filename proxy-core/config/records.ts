import { z } from 'zod';
import {
  backendFieldsSchema,
  modelSettingsSchema,
  ruleSchema,
  settingsSchema,
  userFieldsSchema,
} from '../contract/config';
import { sealedKeySchema } from './sealed-key';

/** Records are parsed as they are loaded, so a new field with a default needs no migration. */
export const RECORD_SCHEMAS = {
  backend: backendFieldsSchema.extend({ key: sealedKeySchema.nullable() }),
  model: modelSettingsSchema,
  user: userFieldsSchema.extend({ key_sha256: z.string(), last4: z.string(), created_ms: z.number() }),
  rules: z.object({ rules: z.array(ruleSchema.required()) }),
  settings: settingsSchema,
  /** The latest start by `launch`, under its backend's id. */
  launch: z.object({ pid: z.int(), started_ms: z.number() }),
};

export type RecordType = keyof typeof RECORD_SCHEMAS;
export const RECORD_TYPES = Object.keys(RECORD_SCHEMAS) as RecordType[];

export type Stored<Type extends RecordType> = Readonly<z.infer<(typeof RECORD_SCHEMAS)[Type]>>;

/**
 * The stored configuration, by type and id. A model's id is `backend/model`; the rules and the settings are one
 * record each, under `ONLY`. An edit replaces records in a copy of the maps and never alters one in place.
 */
export type Records = { [Type in RecordType]: Map<string, Stored<Type>> };

export const ONLY = 'all';

export function copyOf(records?: Records): Records {
  return {
    backend: new Map(records?.backend),
    model: new Map(records?.model),
    user: new Map(records?.user),
    rules: new Map(records?.rules),
    settings: new Map(records?.settings),
    launch: new Map(records?.launch),
  };
}

export const rulesOf = (records: Records) => records.rules.get(ONLY)?.rules ?? [];
export const settingsOf = (records: Records) => records.settings.get(ONLY) ?? settingsSchema.parse({});

/** The backend that a model record or a fallback names. */
export const backendOf = (reference: string) => reference.replace(/\/.*/s, '');
