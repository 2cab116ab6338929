import { randomBytes, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { requestJson } from '../base/request-json';
import { StartError } from '../contract/start';
import { type Database, openSqlite } from '../storage/sqlite';

const LOCK_FILE = 'dash-owner.lock';
const NOTE_FILE = 'dash-owner.json';
/** Long enough for a killed owner's locks to go, or for one of two simultaneous starts to win. */
const CLAIM_PATIENCE_MS = 1000;
const HEALTH_TIMEOUT_MS = 3000;

export interface Owner {
  origin: string;
  instance: string;
  /** Opens the admin API to whoever can read the data folder. */
  token: string;
}

/** What the owner leaves in the folder. It has no origin until it listens. */
type Note = Omit<Owner, 'origin'> & { pid: number; origin: string | null };

export interface Claim extends Omit<Owner, 'origin'> {
  /** Tells other processes where the owner listens. */
  announce(origin: string): void;
  release(): void;
}

/** Makes this process the one owner of the folder. The OS drops the lock when the process ends, however it ends. */
export async function claimDataDir(dataDir: string): Promise<Claim> {
  const lock = await acquireLock(dataDir);
  const notePath = join(dataDir, NOTE_FILE);
  const identity = { instance: randomUUID(), token: randomBytes(32).toString('base64url') };
  const announce = (origin: string | null) => {
    try {
      writeFileSync(`${notePath}.new`, JSON.stringify({ pid: process.pid, ...identity, origin }), { mode: 0o600 });
      renameSync(`${notePath}.new`, notePath);
    } catch (error) {
      // A full disk must not keep the relay from starting.
      if (origin) console.error(`Other commands will not find this process: ${(error as Error).message}`);
    }
  };
  announce(null);
  return {
    ...identity,
    announce,
    release() {
      if (!lock.open) return;
      rmSync(notePath, { force: true });
      lock.close();
    },
  };
}

/** The running owner. A note left by a dead one does not count, even when another program has its port now. */
export async function findOwner(dataDir: string): Promise<Owner | null> {
  const note = readNote(dataDir);
  if (!note?.origin) return null;
  const { origin, instance, token } = note;
  const health = await requestJson(`${origin}/health`, { signal: AbortSignal.timeout(HEALTH_TIMEOUT_MS) }).catch(
    () => null,
  );
  const answered = health?.body as Partial<Owner> | undefined;
  return instance && answered?.instance === instance ? { origin, instance, token } : null;
}

async function acquireLock(dataDir: string): Promise<Database> {
  const deadline = performance.now() + CLAIM_PATIENCE_MS;
  do {
    const lock = tryLock(dataDir);
    if (lock) return lock;
    await sleep(20 + Math.random() * 30);
  } while (performance.now() < deadline);
  const note = readNote(dataDir);
  const owner = note ? ` (process ${note.pid}${note.origin ? `, at ${note.origin}` : ''})` : '';
  throw new StartError(`Tandem Dash is already running on ${dataDir}${owner}. Stop it, or use another --data-dir.`);
}

// Node has no file locks of its own, so an open SQLite transaction on an empty file stands in.
function tryLock(dataDir: string): Database | null {
  let lock: Database | undefined;
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    lock = openSqlite(join(dataDir, LOCK_FILE), { timeout: 0 });
    return lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    lock?.close();
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'SQLITE_BUSY') return null;
    throw new StartError(`Cannot use ${dataDir} as the data folder: ${message}`);
  }
}

function readNote(dataDir: string): Note | null {
  try {
    return JSON.parse(readFileSync(join(dataDir, NOTE_FILE), 'utf8'));
  } catch {
    return null;
  }
}
