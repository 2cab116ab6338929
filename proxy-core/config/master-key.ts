import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import type { Keychain } from '../contract/start';
import { ConfigError } from './errors';
import { fingerprintOf } from './sealed-key';

/** After this long the work goes on without the keychain, which may be showing a prompt that nobody sees. */
const KEYCHAIN_PATIENCE_MS = 2000;

export const masterKeySchema = z
  .string()
  .trim()
  .regex(/^[A-Za-z0-9+/_-]{43}=?$/, 'Expected base64 of 32 bytes, as `openssl rand -base64 32` prints it')
  .transform((text) => Buffer.from(text, 'base64'));

export type KeychainState = 'unused' | 'unreachable' | 'empty' | 'filled';

export interface MasterKey {
  source: 'environment' | 'keychain' | 'file';
  bytes: Buffer;
}

/** The three places that may hold the master key. It may be shared with TandemLLM, so none is ever overwritten. */
export class MasterKeySources {
  /** Hears of a key that the keychain gave, even when the answer came too late for `find`. */
  onKeychainKey: (key: MasterKey) => void = () => {};
  private keychainRead: Promise<string | null> | null = null;

  constructor(
    private readonly variable: Buffer | undefined,
    private readonly keychain: Keychain | null,
    private readonly file: string,
  ) {}

  /** The first source that answers; with a fingerprint, the first whose key matches it. */
  async find(fingerprint: string | null): Promise<MasterKey | null> {
    return (
      fitting(this.variable ? { source: 'environment', bytes: this.variable } : null, fingerprint) ??
      fitting(parse('keychain', await this.readKeychain()), fingerprint) ??
      fitting(parse('file', this.readFile()), fingerprint)
    );
  }

  /** In the keychain where the host may write there and it is known to be empty; else in the file. */
  async create(): Promise<MasterKey> {
    const bytes = randomBytes(32);
    const text = bytes.toString('base64');
    if (this.keychain?.write && (await this.readKeychain()) === null) {
      await patiently(this.keychain.write(text));
      // Some keyrings accept a write and keep nothing.
      if ((await this.readKeychain()) === text) return { source: 'keychain', bytes };
    }
    await this.writeFile(text);
    return { source: 'file', bytes };
  }

  async keychainState(): Promise<KeychainState> {
    if (!this.keychain) return 'unused';
    const text = await this.readKeychain();
    if (text === undefined) return 'unreachable';
    return text === null ? 'empty' : 'filled';
  }

  /** Null when the keychain is empty, undefined when it is out of reach. */
  private async readKeychain(): Promise<string | null | undefined> {
    if (!this.keychain) return undefined;
    // One read at a time, so that a locked keychain shows one prompt.
    this.keychainRead ??= this.keychain
      .read()
      .then((text) => {
        const key = parse('keychain', text);
        if (key) this.onKeychainKey(key);
        return text;
      })
      .finally(() => {
        this.keychainRead = null;
      });
    return patiently(this.keychainRead);
  }

  private readFile(): string | undefined {
    try {
      return readFileSync(this.file, 'utf8');
    } catch {
      return undefined;
    }
  }

  private async writeFile(text: string): Promise<void> {
    mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
    const file = await open(this.file, 'wx', 0o600).catch((error: NodeJS.ErrnoException) => {
      const cause = error.code === 'EEXIST' ? 'it exists, but no key can be read from it. Move it away' : error.message;
      throw new ConfigError(`Cannot create the master key in ${this.file}: ${cause}.`, { field: 'key' });
    });
    try {
      await file.writeFile(`${text}\n`);
      await file.sync();
    } finally {
      await file.close();
    }
  }
}

/** Any key fits while no stored key needs a particular one. */
export function fitting(key: MasterKey | null, fingerprint: string | null): MasterKey | null {
  return key && (!fingerprint || fingerprintOf(key.bytes) === fingerprint) ? key : null;
}

function parse(source: MasterKey['source'], text: string | null | undefined): MasterKey | null {
  const bytes = masterKeySchema.safeParse(text).data;
  return bytes ? { source, bytes } : null;
}

/** Undefined when `work` fails or takes too long. */
function patiently<T>(work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, KEYCHAIN_PATIENCE_MS, undefined);
    work.then(resolve, () => resolve(undefined)).finally(() => clearTimeout(timer));
  });
}
