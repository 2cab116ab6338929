import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Startup } from './startup';

const TOKEN_FILE = 'dash-collect.token';

/** The secret of the engines' plugins. Only the data folder's owner may ask, since the first call makes it. */
export function collectToken({ dataDir, environment }: Startup): string {
  if (environment.globals.collect_token) return environment.globals.collect_token;
  const path = join(dataDir, TOKEN_FILE);
  const stored = existsSync(path) ? readFileSync(path, 'utf8').trim() : '';
  if (stored) return stored;
  const token = randomBytes(32).toString('hex');
  writeFileAtomic.sync(path, `${token}\n`, { mode: 0o600 });
  return token;
}
