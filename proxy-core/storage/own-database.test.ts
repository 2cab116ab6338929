import { spawnSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tempFolder } from '../testing/test-proxy';
import { BackupFolder } from './backup-folder';
import { DamagedDatabase } from './damage';
import { inspectClosedFile, openOwnDatabase } from './own-database';
import { openSqlite, using } from './sqlite';

const FIRST = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')";
const format = (...later) => ({
  name: 'the notebook',
  fileName: 'notes.db',
  applicationId: 7,
  mainTable: 'notes',
  migrations: [FIRST, ...later],
});
const contentOf = (path) =>
  using(openSqlite(path), (db) => [
    db.pragma('user_version', { simple: true }),
    db.prepare('SELECT * FROM notes').all(),
  ]);
const filesBeside = (path) => readdirSync(dirname(path)).map((name) => [name, readFileSync(join(dirname(path), name))]);

function notebook() {
  const path = join(tempFolder(), 'notes.db');
  openOwnDatabase(path, format()).close();
  return path;
}

test('a migration is preceded by a private backup of the old format', () => {
  const path = notebook();
  const folder = new BackupFolder(path);
  expect(folder.backups()).toEqual([]);
  openOwnDatabase(path, format("ALTER TABLE notes ADD tag DEFAULT 'new'")).close();
  expect(contentOf(path)).toEqual([2, [{ text: 'kept', tag: 'new' }]]);
  expect(folder.backups()).toMatchObject([{ reason: 'upgrade' }]);
  const backup = join(folder.path, folder.backups()[0].name);
  expect(contentOf(backup)).toEqual([1, [{ text: 'kept' }]]);
  expect(statSync(backup).mode & 0o077).toBe(0);
});

test('migrations that fail half-way change nothing, and none runs without its backup', () => {
  const path = notebook();
  writeFileSync(new BackupFolder(path).path, 'in the way');
  expect(() => openOwnDatabase(path, format('DELETE FROM notes'))).toThrow('EEXIST');
  expect(contentOf(path)).toEqual([1, [{ text: 'kept' }]]);

  const other = notebook();
  expect(() => openOwnDatabase(other, format('DELETE FROM notes', 'DROP TABLE missing'))).toThrow('missing');
  expect(contentOf(other)).toEqual([1, [{ text: 'kept' }]]);
});

test('what a newer version left behind in a crash is refused, with not a byte changed or added', () => {
  const path = notebook();
  const crashed = join(tempFolder(), 'notes.db');
  using(openOwnDatabase(path, format('ALTER TABLE notes ADD tag')), (newer) => {
    newer.exec("INSERT INTO notes VALUES ('in the log', null)");
    for (const part of ['', '-wal']) copyFileSync(path + part, crashed + part);
  });
  const before = filesBeside(crashed);
  expect(() => inspectClosedFile(crashed, format())).toThrow('written by a newer Tandem Dash');
  expect(filesBeside(crashed)).toEqual(before);
  expect(() => openOwnDatabase(path, format())).toThrow('written by a newer Tandem Dash');
});

test('a file without a header is damaged under our name, and foreign under any other', () => {
  const [ours, theirs] = ['notes.db', 'letter.txt'].map((name) => join(tempFolder(), name));
  for (const path of [ours, theirs]) writeFileSync(path, 'Dear all');
  expect(() => inspectClosedFile(ours, format())).toThrow(DamagedDatabase);
  expect(() => inspectClosedFile(theirs, format())).toThrow('is not the notebook of Tandem Dash');
});

test('a second open in the process leaves the locks of the first in place', () => {
  const path = notebook();
  const first = openOwnDatabase(path, format()).exec('SELECT * FROM notes');
  openOwnDatabase(path, format()).close();
  // Another process that finds no lock takes itself for the last user, and deletes the log.
  const visit = `new (require(process.versions.napi >= 10 ? 'better-sqlite3' : 'better-sqlite3-node20'))(process.argv[1]).exec('SELECT * FROM notes').close()`;
  expect(spawnSync(process.execPath, ['-e', visit, path]).status).toBe(0);
  expect(readdirSync(dirname(path))).toContain('notes.db-wal');
  first.close();
});

test('eight backups of a kind are kept, the latest among them, and no other file is pruned', () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const path = notebook();
  const folder = new BackupFolder(path);
  const backUp = (reason, year) => {
    vi.setSystemTime(Date.UTC(year, 0));
    copyFileSync(path, folder.startDraft());
    folder.keepDraft(reason, format());
  };
  backUp('manual', 2001);
  const strangers = [
    'notes.db',
    'other-2000-01-01T00-00-00.000Z-weekly.db',
    'notes-2000-01-01T00-00-00.000Z-damaged.db',
  ];
  for (const name of strangers) writeFileSync(join(folder.path, name), 'not for pruning');
  for (let year = 2011; year <= 2019; year++) backUp('weekly', year);
  backUp('weekly', 2005);

  const years = folder.backups().map(({ ts_ms }) => new Date(ts_ms).getUTCFullYear());
  expect(years).toEqual([2019, 2018, 2017, 2016, 2015, 2014, 2013, 2005, 2001]);
  expect(readdirSync(folder.path)).toEqual(expect.arrayContaining(strangers));
});
