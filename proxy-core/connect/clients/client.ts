import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { ClientId } from '../../contract/connect';
import type { Path } from '../document';
import type { Setting } from '../edits';

/** Our provider's id and name in every agent's config. */
export const PROVIDER = 'tandem';
export const PROVIDER_NAME = 'Tandem Dash';

export interface Connection {
  /** Without `/v1`. */
  origin: string;
  model: string;
  key: string;
  keyIsSecret: boolean;
  /** In tokens; undefined when the backend does not say. */
  limits: { context: number; output: number } | undefined;
}

export interface ClientFile {
  /** Within the client's folder. */
  name: string;
  /** The entry that describes us. */
  provider?: Path;
  /** `current` is the file without our earlier changes. */
  settings(connection: Connection, current: unknown): Setting[];
}

export interface Client {
  id: ClientId;
  label: string;
  command: string;
  folder(env: NodeJS.ProcessEnv): string;
  files(folder: string): ClientFile[];
  /** What the agent would replace by a variable's or a file's contents, if a model's name held it. */
  expands?: RegExp;
}

/** The folder that the agent's own variable names, or else its usual one under the home folder. */
export function folderOf(env: NodeJS.ProcessEnv, variable: string, ...usual: string[]): string {
  const home = (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
  return resolve(env[variable]?.replace(/^~(?=$|[\\/])/, () => home) || join(home, ...usual));
}
