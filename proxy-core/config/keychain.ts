import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Keychain } from '../contract/start';

const SERVICE = 'tandemllm';
const ACCOUNT = 'secrets-key';

/**
 * The master key's entry in the OS keychain. keytar loads on first use, since a server may lack libsecret.
 * A call can last as long as an unlock prompt stays open; `MasterKeySources` goes on without it.
 */
export function systemKeychain({ create }: { create: boolean }): Keychain {
  if (!create) return { read: readInChildProcess };
  const keytar = (): typeof import('keytar') => require('keytar');
  const read = async () => keytar().getPassword(SERVICE, ACCOUNT);
  const write = async (key: string) => {
    if ((await read()) !== null) throw new Error('The keychain holds a master key already.');
    await keytar().setPassword(SERVICE, ACCOUNT, key);
  };
  return { read, write };
}

/** Prints the entry as JSON. It ends when it has, or when its parent has gone. */
const READER = `
  const end = () => process.kill(process.pid, 'SIGKILL');
  process.stdin.on('close', end).resume();
  require(process.argv[1]).getPassword('${SERVICE}', '${ACCOUNT}')
    .then((key) => process.stdout.write(JSON.stringify(key), end), end);`;

/** Node cannot exit while a keytar call is pending, and on a server nobody may be there to answer the prompt. */
async function readInChildProcess(): Promise<string | null> {
  const child = spawn(process.execPath, ['-e', READER, require.resolve('keytar')], {
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  child.on('error', () => child.stdout.destroy()).unref();
  (child.stdout as Socket).unref();
  return JSON.parse(await text(child.stdout));
}
