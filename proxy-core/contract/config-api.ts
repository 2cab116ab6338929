import type { BackendFields, ModelSettings, Rule, Settings, UserFields } from './config';
import type { BackendHealth } from './fleet';
import type { KindInfo } from './kind';
import type { ResolvedFeatures } from './switches';

/** Field name to the variable or flag that sets it. */
export type Locks = Record<string, string>;

export interface KeyHints {
  key_set: boolean;
  last4: string | null;
  sha256_6: string | null;
  source: 'stored' | 'environment' | null;
  key_locked: boolean;
}

export interface ModelView extends ModelSettings {
  /** The upstream id. */
  id: string;
  /** The id that clients see in `/v1/models`; null while the model is switched off. */
  listed_as: string | null;
  discovered: boolean;
  discovered_context_length: number | null;
  locks: Locks;
}

export interface BackendView extends BackendFields, KeyHints {
  /** Send as `base_version` to get 409 rather than overwrite another editor's change. */
  version: number;
  locks: Locks;
  health: BackendHealth;
  model_rows: ModelView[];
}

export interface RuleView extends Rule {
  variable: string | null;
}

export interface UserView extends UserFields {
  id: string;
  version: number;
  last4: string;
  client_id: string;
  created_ms: number | null;
  variable: string | null;
}

export type MasterKeySource = 'environment' | 'keychain' | 'file' | 'none' | 'locked';

export interface ConfigView {
  backends: BackendView[];
  rules: RuleView[];
  rules_version: number;
  users: UserView[];
  settings: Settings & { version: number; locks: Locks };
  kinds: KindInfo[];
  setup_needed: boolean;
  key_source: MasterKeySource;
  /** What each group does when the conductor is on and a model sets no switch of its own. */
  harness_defaults: Record<'local' | 'cloud', ResolvedFeatures>;
}

export interface AuditRow {
  id: number;
  ts_ms: number;
  actor: string;
  action: string;
  subject: string;
  /** Names only, never values. */
  fields: string[];
}

export interface SessionView {
  password_set: boolean;
  signed_in: boolean;
}

export interface ApiErrorBody {
  error: { type: string; message: string; field?: string; variable?: string };
}
