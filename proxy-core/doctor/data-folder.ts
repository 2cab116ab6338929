import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Startup } from '../config/startup';
import type { Check } from '../contract/doctor';
import { shellWord } from '../contract/shell-word';
import type { LedgerHealth } from '../contract/usage';
import { LEDGER_FORMAT } from '../ledger/schema';
import { BackupFolder } from '../storage/backup-folder';
import { DamagedDatabase } from '../storage/damage';
import { inspectClosedFile } from '../storage/own-database';
import { bad, ok, warn } from './check';

const LOW_MEGABYTES = 200;

/** `ledger` is the running ledger's health. Without it the file is examined, which only a stopped app allows. */
export function checkDataFolder(startup: Startup, ledger?: LedgerHealth): Check[] {
  const { dataDir, configPath, ledgerPath, keyFile, envFile } = startup;
  const databases = [configPath, ...(ledgerPath ? [ledgerPath] : [])];
  return [
    room(dataDir),
    ...databases.flatMap(readOnly),
    ...databases.flatMap(setAside),
    ...[...databases, keyFile, ...(envFile ? [envFile] : [])].flatMap(exposed),
    checkLedger(ledgerPath, ledger),
  ];
}

function room(dataDir: string): Check {
  let folder = dataDir;
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  if (!statSync(folder).isDirectory() || !isWritable(folder)) {
    return bad(
      dataDir,
      `${folder} is not a folder that this user can write to.`,
      'Mend that, or name another with --data-dir.',
    );
  }
  const { bavail, bsize } = statfsSync(folder);
  const megabytes = Math.floor((bavail * bsize) / 1e6);
  const free = megabytes < 10_000 ? `${megabytes} MB` : `${Math.round(megabytes / 1000)} GB`;
  if (megabytes < LOW_MEGABYTES)
    return warn(dataDir, `Only ${free} are free.`, 'Make room, or keep a shorter history under Settings.');
  return ok(dataDir, `${folder === dataDir ? 'Writable' : 'Made at the first start'}, with ${free} free.`);
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function readOnly(path: string): Check[] {
  if (!existsSync(path) || isWritable(path)) return [];
  return [
    bad(basename(path), 'This user cannot write to it.', `Make ${path} writable by the user who runs Tandem Dash.`),
  ];
}

function setAside(path: string): Check[] {
  const damage = existsSync(dirname(path)) && statSync(dirname(path)).isDirectory() && new BackupFolder(path).damage();
  if (!damage) return [];
  const fix = damage.offered
    ? `Restore a backup under Settings, or run: tandem-dash restore ${damage.offered.name}`
    : `There is no backup. The old file is ${damage.path}; dismiss the notice in the window.`;
  return [bad(basename(path), `It was damaged (${damage.cause}), and a new one is in use.`, fix)];
}

function exposed(path: string): Check[] {
  if (process.platform === 'win32' || !existsSync(path)) return [];
  const othersGetIn = statSync(path).mode & 0o044 && statSync(dirname(path)).mode & 0o011;
  return othersGetIn
    ? [warn(basename(path), 'Other users of this machine can read it.', `Run: chmod 600 ${shellWord(path)}`)]
    : [];
}

function checkLedger(path: string | null, health: LedgerHealth | undefined): Check {
  if (!path) return ok('Ledger', 'Switched off: no history is kept.');
  return health ? runningLedger(health) : closedLedger(path);
}

function runningLedger({ trouble, waiting_rows, dropped_rows }: LedgerHealth): Check {
  if (trouble) {
    const fix = 'Make room on the disk, or close the program that holds the file. Waiting rows are then written.';
    return bad('Ledger', `Rows cannot be written (${waiting_rows} waiting): ${trouble}`, fix);
  }
  if (!dropped_rows) return ok('Ledger', 'Rows are being written.');
  const fix = 'Totals since the start are too low by those. A restart clears this count.';
  return warn('Ledger', `Rows that could not be written, and were dropped: ${dropped_rows}.`, fix);
}

function closedLedger(path: string): Check {
  try {
    return ok(
      'Ledger',
      inspectClosedFile(path, LEDGER_FORMAT)
        ? 'It is ours, in a format that this version reads.'
        : 'Nothing is recorded yet.',
    );
  } catch (error) {
    return error instanceof DamagedDatabase
      ? bad(
          'Ledger',
          `It is damaged: ${error.finding}.`,
          'Start Tandem Dash: it sets the file aside and offers a backup.',
        )
      : bad('Ledger', (error as Error).message, 'To start without it, name another file with --usage-ledger.');
  }
}
