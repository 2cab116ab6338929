import { messageOf } from '../proxy-core/base/error-message';
import { systemKeychain } from '../proxy-core/config/keychain';
import type { KeychainReply } from './core-messages';

let pendingCalls = 0;

/** A call lasts as long as an unlock prompt stays open. */
export function keychainIsWaiting(): boolean {
  return pendingCalls > 0;
}

/** Stores `newKey`, or reads the key when there is none. */
export async function callKeychain(newKey?: string): Promise<KeychainReply> {
  const keychain = systemKeychain({ create: true });
  pendingCalls++;
  try {
    if (newKey) await keychain.write?.(newKey);
    return { key: newKey ?? (await keychain.read()) };
  } catch (error) {
    return { failure: messageOf(error) };
  } finally {
    pendingCalls--;
  }
}
