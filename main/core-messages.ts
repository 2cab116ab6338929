import type { MessagePort } from 'node:worker_threads';
import type { StartFlags } from '../proxy-core/contract/start';
import type { ApiCall } from './connection';

export interface CoreWorkerData {
  flags: StartFlags;
  useKeychain: boolean;
  dashboardDir: string;
}

export type ToCore = { type: 'call'; call: ApiCall; port: MessagePort } | { type: 'close' };

export type FromCore =
  | { type: 'started' }
  | { type: 'refused'; reason: string }
  /** Stores `newKey`, or reads the key when there is none. */
  | { type: 'keychain'; newKey?: string; port: MessagePort };

export type KeychainReply = { key: string | null } | { failure: string };
