import { z } from 'zod';
import type { Task } from './journal';
import type { Confusion, GroupCost, JournalTotals, VerdictTally } from './journal-reports';
import type { Roles } from './laya';
import type { LibrarySettings } from './library';
import type { MemorySettings } from './memory';
import { effortSchema, nameSchema, type PackageSettings, type RouterSettings, type ShapeSettings } from './plan';
import { FEATURE_GROUPS, type FeatureGroup, type Mode, modeSchema } from './switches';

export const PROMOTION = { precision: 0.9, labels: 30 };

const count = (shipped: number, most: number) => z.int().min(0).max(most).default(shipped);

export const monitorSchema = z.strictObject({
  /** By guard id. A guard that is not named here runs as shipped. */
  guards: z.record(z.string(), modeSchema).default({}),
  /** Whether a loop may be closed by asking again, on a backend that cannot continue a message. */
  ask_again: z.enum(['shadow', 'on']).default('shadow'),
  /** By backend id, the guards that act there although they are otherwise in shadow. */
  promoted: z.record(z.string(), z.array(z.string())).default({}),
  limits: z
    .strictObject({
      nudges: count(2, 4),
      regenerates: count(2, 4),
      follow_ups: count(4, 8),
      acts_per_request: count(2, 3),
      acts_per_session_hour: count(6, 1000),
    })
    .prefault({}),
});
export type MonitorSettings = z.infer<typeof monitorSchema>;

export const CHANNELS = ['reasoning', 'inline', 'content'] as const;

/** A profile only lowers: a group or guard that it does not name is left to the other switches. */
const profileSchema = z.strictObject({
  description: z.string().trim().max(200).default(''),
  groups: z.partialRecord(z.enum(FEATURE_GROUPS), modeSchema).default({}),
  guards: z.record(z.string(), modeSchema).default({}),
  /** For a message whose class is not known. */
  default_class: nameSchema.default('chat'),
  /** By class, where it differs from the class's own. */
  efforts: z.record(z.string(), effortSchema).default({}),
  /** Where status lines go. `inline` is opencode's titled reasoning, and plain reasoning for any other client. */
  channel: z.enum(CHANNELS).default('reasoning'),
});
export type Profile = z.infer<typeof profileSchema>;

const inert = (description: string): Profile =>
  profileSchema.parse({ description, groups: Object.fromEntries(FEATURE_GROUPS.map((group) => [group, 'off'])) });

export const LOCKED_PROFILES: ReadonlyMap<string, Profile> = new Map([
  ['raw', inert('Changes nothing and checks nothing.')],
  ['bench', inert('Like raw, under a name that sets benchmark runs apart in the ledger.')],
]);

/** Client kind to profile name; `default` serves every client that is not named. */
const assignmentSchema = z.object({ default: z.string() }).catchall(z.string());
export const ASSIGNMENTS = ['with_tools', 'without_tools'] as const;

export const profilesSchema = z
  .strictObject({
    profiles: z.record(nameSchema, profileSchema).prefault({
      coding: {
        description: 'Coding agents, and any other client that offers tools.',
        default_class: 'code_edit',
        efforts: { drawing: 'xhigh', three_d: 'xhigh' },
        channel: 'inline',
      },
      hermes: { description: 'The Hermes agent.', default_class: 'code_edit' },
      chat: { description: 'Chat apps.' },
      general: { description: 'Scripts and everything else.' },
    }),
    with_tools: assignmentSchema.default({ default: 'coding', hermes: 'hermes' }),
    without_tools: assignmentSchema.default({
      default: 'general',
      opencode: 'coding',
      codex: 'coding',
      'claude-code': 'coding',
      'qwen-code': 'coding',
      pi: 'coding',
      hermes: 'hermes',
      'open-webui': 'chat',
      dashboard: 'chat',
    }),
  })
  .superRefine((document, context) => {
    const complain = (path: string[], message: string) => context.addIssue({ code: 'custom', path, message });
    for (const name of Object.keys(document.profiles)) {
      if (LOCKED_PROFILES.has(name)) complain(['profiles', name], `The profile "${name}" is locked`);
    }
    for (const side of ASSIGNMENTS) {
      for (const [client, name] of Object.entries(document[side])) {
        if (!findProfile(document.profiles, name)) complain([side, client], `There is no profile "${name}"`);
      }
    }
  });
export type ProfileSettings = z.infer<typeof profilesSchema>;

export function findProfile(profiles: Record<string, Profile>, name: string): Profile | undefined {
  return Object.hasOwn(profiles, name) ? profiles[name] : LOCKED_PROFILES.get(name);
}

export const journalSettingsSchema = z.strictObject({ keep_texts: z.boolean().default(true) });
type JournalSettings = z.infer<typeof journalSettingsSchema>;

export interface DocumentValues {
  monitor: MonitorSettings;
  profiles: ProfileSettings;
  settings: JournalSettings;
  router: RouterSettings;
  packages: PackageSettings;
  shapes: ShapeSettings;
  memory: MemorySettings;
  library: LibrarySettings;
  roles: Roles;
}
export type DocumentName = keyof DocumentValues;

export const changeSchema = z.strictObject({
  note: z.string().trim().min(1, 'Say why, in a few words').max(500),
  base_version: z.int().optional(),
});
export type Change = z.infer<typeof changeSchema>;

export interface DocumentVersion<Value> {
  /** Version 1 is what the app ships. */
  version: number;
  ts_ms: number | null;
  actor: string | null;
  note: string;
  value: Value;
}

export interface DocumentView<Value> extends DocumentVersion<Value> {
  file: string | null;
  /** Why the file is not in use. */
  problem: string | null;
}

export interface GuardInfo {
  id: string;
  title: string;
  task: Task;
  group: FeatureGroup;
  ships: Mode;
  /** It acts only on a backend where it was promoted. */
  needs_calibration: boolean;
}

/** The answer of `GET /v1/conductor`. */
export interface ConductorOverview {
  /** False when the app was started without a conductor folder. */
  enabled: boolean;
  guards: GuardInfo[];
  problems: string[];
  /** Both over the last 24 hours. */
  totals: JournalTotals;
  costs: GroupCost[];
}

export interface CompareRow extends VerdictTally {
  precision: number | null;
  /** Wilson's, at 95%. */
  interval: [low: number, high: number] | null;
  promoted: boolean;
  promotable: boolean;
}

export interface CompareView {
  since_ms: number;
  data: CompareRow[];
  /** The classifier's labelled answers. */
  confusion: Confusion[];
}

export const compareQuerySchema = z.object({ days: z.coerce.number().int().min(1).max(30).default(7) });
