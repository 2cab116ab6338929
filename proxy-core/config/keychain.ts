import type { Keychain } from '../contract/start';

const SERVICE = 'tandemllm';
const ACCOUNT = 'secrets-key';

/**
 * The master key's entry in the OS keychain. keytar loads on first use, since a server may lack libsecret.
 * A call can wait for as long as an unlock prompt is open; `MasterKey` goes on without it.
 */
export function systemKeychain({ create }: { create: boolean }): Keychain {
  const keytar = (): typeof import('keytar') => require('keytar');
  const read = async () => keytar().getPassword(SERVICE, ACCOUNT);
  const write = async (key: string) => {
    if ((await read()) !== null) throw new Error('The keychain holds a master key already.');
    await keytar().setPassword(SERVICE, ACCOUNT, key);
  };
  return create ? { read, write } : { read };
}
