import { access, constants, lstat, readFile, rm, stat } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { messageOf } from '../base/error-message';
import { ConnectError } from './connect-error';
import { sameValue } from './document';
import type { Format } from './formats/format';

const BOM = '\uFEFF';
export const OWNER_ONLY = 0o600;

/** One of an agent's files, as it was when it was read. */
export class ConfigFile {
  readonly document: unknown;
  private readonly bom: string;
  private readonly body: string;

  private constructor(
    readonly path: string,
    private readonly format: Format,
    /** Null when there is no such file. */
    readonly text: string | null,
    readonly mode: number,
    readonly isLink: boolean,
  ) {
    this.bom = text?.startsWith(BOM) ? BOM : '';
    this.body = text?.slice(this.bom.length) ?? '';
    this.document = this.format.parse(this.body);
  }

  static read(path: string): Promise<ConfigFile> {
    return leavingAlone(path, async () => {
      const format = path.endsWith('.toml')
        ? (await import('./formats/toml')).toml
        : (await import('./formats/json')).json;
      const entry = await lstat(path).catch(ifMissing);
      if (!entry) return new ConfigFile(path, format, null, OWNER_ONLY, false);
      const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(await readFile(path));
      return new ConfigFile(path, format, text, (await stat(path)).mode, entry.isSymbolicLink());
    });
  }

  /** The text with only those changes that make it hold `document`. */
  async textFor(document: unknown): Promise<string | null> {
    if (sameValue(document, this.document)) return this.text;
    // A rename would replace a read-only file without complaint.
    if (this.text !== null) await access(this.path, constants.W_OK);
    const patched = this.format.patch(this.body, document);
    if (!sameValue(this.format.parse(patched), document)) {
      throw new ConnectError('its layout cannot be patched without changing other settings');
    }
    return this.bom + patched;
  }

  /** Writes through a link, keeping the file's owner. A null text deletes. */
  write(text: string | null, mode: number): Promise<void> {
    return text === null ? rm(this.path) : writeFileAtomic(this.path, text, { mode });
  }
}

export function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

/** Words any failure of `work` as the reason why a file was not touched. */
export async function leavingAlone<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw new ConnectError(`${path} was left alone: ${messageOf(error)}`);
  }
}
