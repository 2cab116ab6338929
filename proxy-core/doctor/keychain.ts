import type { ConfigStore } from '../config/store';
import type { Check } from '../contract/doctor';
import { bad, ok } from './check';

const KEYCHAIN = {
  unused: 'Not consulted.',
  unreachable: 'It does not answer, as is usual on a server or while it is locked.',
  empty: 'It answers, and holds no master key.',
  filled: 'It answers, and holds a master key.',
};

export async function checkKeychain(config: ConfigStore): Promise<Check[]> {
  const [state] = await Promise.all([config.keychainState(), config.unlock()]);
  return [masterKey(config, state === 'unreachable'), ok('System keychain', KEYCHAIN[state])];
}

function masterKey({ keySource, startup: { keyFile } }: ConfigStore, keychainIsSilent: boolean): Check {
  if (keySource === 'locked') {
    const first = keychainIsSilent ? 'Unlock the keychain, or restore' : 'Restore';
    const fix = `${first} ${keyFile} or TANDEM_SECRETS_KEY. If it is lost, remove each stored key and type it again.`;
    return bad('Master key', 'The one that the stored keys need is out of reach.', fix);
  }
  const messages = {
    environment: 'Read from TANDEM_SECRETS_KEY.',
    keychain: 'Read from the keychain.',
    file: `Read from ${keyFile}.`,
    none: 'None is needed until a key is stored.',
  };
  return ok('Master key', messages[keySource]);
}
