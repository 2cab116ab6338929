import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { KIND_INFOS } from '../backends/kinds';
import { openSqlite } from '../storage/sqlite';
import { tempFolder } from '../testing/test-proxy';
import { createBackend, updateBackend } from './backend-edits';
import { readStartup } from './startup';
import { openConfigStore } from './store';

const EDITOR = { actor: 'local' };
const newMaster = () => randomBytes(32).toString('base64');
const keyFile = (dataDir) => join(dataDir, 'secrets.key');
const add = (store, id, key = `sk-secret-of-${id}`) =>
  createBackend(store, EDITOR, { id, kind: 'generic', url: 'http://127.0.0.1:9/v1', key });
const keysOf = (store) => store.snapshot.backends.map(({ key, key_locked }) => (key_locked ? 'locked' : key));
const outOfReach = () => ({ read: () => Promise.reject(new Error('locked')), write: vi.fn() });

function keychainWith(entry) {
  return {
    read: async () => entry,
    write: vi.fn(async (key) => {
      entry = key;
    }),
  };
}

async function open(dataDir, { env = {}, keychain = null } = {}) {
  const store = await openConfigStore({ startup: readStartup({ dataDir }, env), kinds: KIND_INFOS, keychain });
  onTestFinished(() => store.close());
  return store;
}

test('the key file is made with the first saved key, and no file holds that key', async () => {
  const dataDir = tempFolder();
  const store = await open(dataDir);
  expect([store.keySource, existsSync(keyFile(dataDir))]).toEqual(['none', false]);
  await Promise.all([add(store, 'a'), add(store, 'b')]);

  for (const name of readdirSync(dataDir)) {
    expect(readFileSync(join(dataDir, name), 'latin1')).not.toContain('sk-secret');
    if (process.platform !== 'win32') expect(statSync(join(dataDir, name)).mode & 0o777).toBe(0o600);
  }
  const reopened = await open(dataDir);
  expect([reopened.keySource, ...keysOf(reopened)]).toEqual(['file', 'sk-secret-of-a', 'sk-secret-of-b']);
});

test('the variable comes first, then the keychain, then the file', async () => {
  const dataDir = tempFolder();
  writeFileSync(keyFile(dataDir), `${newMaster()}\r\n`);
  const keychain = keychainWith(newMaster());
  expect((await open(dataDir, { keychain, env: { TANDEM_SECRETS_KEY: newMaster() } })).keySource).toBe('environment');
  expect((await open(dataDir, { keychain })).keySource).toBe('keychain');
  expect((await open(dataDir, { keychain: outOfReach() })).keySource).toBe('file');
});

test('once keys are stored, the first source that matches is taken', async () => {
  const dataDir = tempFolder();
  await add(await open(dataDir), 'a');
  const store = await open(dataDir, { keychain: keychainWith(newMaster()), env: { TANDEM_SECRETS_KEY: newMaster() } });
  expect([store.keySource, ...keysOf(store)]).toEqual(['file', 'sk-secret-of-a']);
});

test('a host that may write makes the master key in an empty keychain', async () => {
  const dataDir = tempFolder();
  const keychain = keychainWith(null);
  await add(await open(dataDir, { keychain }), 'a');
  expect(existsSync(keyFile(dataDir))).toBe(false);
  expect(keysOf(await open(dataDir, { keychain }))).toEqual(['sk-secret-of-a']);
});

test.each([
  ['is out of reach', outOfReach(), 0],
  ['holds something else', keychainWith('not a key'), 0],
  ['forgets what it is given', { read: async () => null, write: vi.fn(async () => {}) }, 1],
])('the file is used when the keychain %s', async (_, keychain, writes) => {
  const store = await open(tempFolder(), { keychain });
  await add(store, 'a');
  expect(store.keySource).toBe('file');
  expect(keychain.write).toHaveBeenCalledTimes(writes);
});

test('a key file that holds no key is not replaced', async () => {
  const dataDir = tempFolder();
  writeFileSync(keyFile(dataDir), 'notes');
  await expect(add(await open(dataDir), 'a')).rejects.toThrow('no key can be read from it');
  expect(readFileSync(keyFile(dataDir), 'utf8')).toBe('notes');
});

test('while the master key is out of reach, none is made and nothing is lost', async () => {
  const dataDir = tempFolder();
  const keychain = keychainWith(newMaster());
  await add(await open(dataDir, { keychain }), 'a');

  const locked = await open(dataDir, { keychain: outOfReach() });
  await add(locked, 'keyless', null);
  await updateBackend(locked, EDITOR, 'a', { label: 'Edited while locked' });
  await expect(add(locked, 'b')).rejects.toThrow('The stored keys of a need a master key');
  expect([locked.keySource, ...keysOf(locked)]).toEqual(['locked', 'locked', null]);
  expect(existsSync(keyFile(dataDir))).toBe(false);

  expect(keysOf(await open(dataDir, { keychain }))).toEqual(['sk-secret-of-a', null]);
});

test('after losing the master key, the keys can be typed again', async () => {
  const dataDir = tempFolder();
  const first = await open(dataDir);
  await add(first, 'a');
  await add(first, 'b');
  rmSync(keyFile(dataDir));

  const store = await open(dataDir);
  await updateBackend(store, EDITOR, 'b', { key: null });
  await updateBackend(store, EDITOR, 'a', { key: 'sk-new-a' });
  await updateBackend(store, EDITOR, 'b', { key: 'sk-new-b' });
  expect(keysOf(await open(dataDir))).toEqual(['sk-new-a', 'sk-new-b']);
});

test('a refused attempt to type a locked key again leaves it to be unlocked', async () => {
  const dataDir = tempFolder();
  const master = newMaster();
  await add(await open(dataDir, { keychain: keychainWith(master) }), 'a');

  const keychain = outOfReach();
  const store = await open(dataDir, { keychain });
  await expect(updateBackend(store, EDITOR, 'a', { key: 'sk-new', url: 'ftp://typo' })).rejects.toThrow('URL');
  expect(store.keySource).toBe('locked');
  keychain.read = async () => master;
  await store.unlock();
  expect(keysOf(store)).toEqual(['sk-secret-of-a']);
});

test('a keychain that keeps silent does not hold the start, and its late answer unlocks the keys', async () => {
  const dataDir = tempFolder();
  const master = newMaster();
  await add(await open(dataDir, { keychain: keychainWith(master) }), 'a');

  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  let answer = null;
  const opening = open(dataDir, { keychain: { read: () => new Promise((resolve) => (answer = resolve)) } });
  await vi.runAllTimersAsync();
  const store = await opening;
  expect(keysOf(store)).toEqual(['locked']);

  answer(master);
  await new Promise((resolve) => store.subscribe(resolve));
  expect([store.keySource, ...keysOf(store)]).toEqual(['keychain', 'sk-secret-of-a']);
});

test('a key does not open for an origin that was written into the database', async () => {
  const dataDir = tempFolder();
  await add(await open(dataDir), 'a');
  const db = openSqlite(join(dataDir, 'config.db'));
  db.exec("UPDATE records SET data = replace(data, '127.0.0.1:9', '127.0.0.1:10')").close();
  expect(keysOf(await open(dataDir))).toEqual(['locked']);
});
