import { z } from 'zod';

/** Each is also the ledger's `client_kind` for that agent. */
export const CLIENT_IDS = ['opencode', 'codex', 'claude-code', 'qwen-code', 'pi'] as const;
export type ClientId = (typeof CLIENT_IDS)[number];

/** Agents and SDKs insist on a key. This one stands where the proxy asks for none. */
export const NO_KEY = 'not-needed';

/** The body of `POST /v1/connect/:client/undo`. */
export const undoRequestSchema = z.strictObject({
  dry_run: z.boolean().default(false),
  /** That of the change that was shown. If a file has changed since, the answer is 409. */
  fingerprint: z.string().optional(),
});
export type UndoRequest = z.infer<typeof undoRequestSchema>;

/** The body of `POST /v1/connect/:client`. */
export const connectRequestSchema = undoRequestSchema.extend({
  model: z.string().trim().min(1).max(256),
  /** Replaces the backend's own figure. */
  context_length: z.int('Give a whole number of tokens, such as 32768').min(256, 'Give at least 256 tokens').optional(),
  /** Asks for a key although none is needed, to give the agent a budget or an allow-list. */
  own_key: z.boolean().default(false),
});
export type ConnectRequest = z.infer<typeof connectRequestSchema>;

/** The answer of `GET /v1/connect/target?model=`. */
export interface ConnectTarget {
  /** Without `/v1`. */
  origin: string;
  /** Whether a client on the proxy's machine must send a key. */
  key_needed: boolean;
  context_length: number | null;
}

interface WrittenConnection {
  model: string;
  origin: string;
  context_length: number | null;
  /** The user whose key was made for the agent. */
  key_id: string | null;
  /** It has neither that key nor one that the user brought. */
  keyless: boolean;
}

export interface ClientStatus {
  id: ClientId;
  label: string;
  command: string;
  files: string[];
  /** Whether its config folder exists. */
  found: boolean;
  /** What was written last; null when there is nothing to undo. */
  connection: WrittenConnection | null;
  /** Our settings that have since been changed in the file. */
  changed: string[];
  /** Why its files cannot be read. */
  problem: string | null;
}

export interface ConnectModel {
  id: string;
  context_length: number | null;
}

/** The answer of `GET /v1/connect`. */
export interface ConnectView extends Omit<ConnectTarget, 'context_length'> {
  models: ConnectModel[];
  /** Null for a caller on another machine, who may not read this one's files. */
  clients: ClientStatus[] | null;
}

export interface FileChange {
  path: string;
  action: 'create' | 'edit' | 'delete';
  /** Unified, of the changed lines alone, with secrets masked. */
  diff: string;
  /** Where the file was copied before it was changed. */
  backup: string | null;
}

/** What a connect or an undo did or, in a dry run, would do. */
export interface ConnectChange {
  files: FileChange[];
  notes: string[];
  fingerprint: string;
}
