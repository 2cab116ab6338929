import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { findOwner } from '../config/owner';
import { openSqlite } from '../storage/sqlite';
import { startEngine, startTestProxy, tempFolder } from '../testing/test-proxy';
import { buildProgram } from './program';

afterEach(() => vi.restoreAllMocks());

async function run(dataDir, command) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  log.mockClear();
  await buildProgram().parseAsync([...command.split(' '), '--data-dir', dataDir, '--no-keychain'], { from: 'user' });
  return log.mock.calls.join('\n');
}

const contentOf = (folder) => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'base64')]);

async function folderWithBackend() {
  const engine = await startEngine();
  const proxy = await startTestProxy({
    backends: [{ id: 'gpu', kind: 'vllm', url: engine.url, key: 'sk-marked-9f3a' }],
    flags: { usageLedger: 'off', conductorConfig: 'off' },
  });
  return { engine, proxy, dataDir: proxy.dataDir };
}

test('check prints stored and variable values together, calls no backend and changes nothing', async () => {
  const { engine, proxy, dataDir } = await folderWithBackend();
  await proxy.close();
  const listModels = vi.fn(() => ({ json: { data: [] } }));
  engine.pages.set('/v1/models', listModels);
  const lines = ['BACKENDS=gpu', 'BACKEND_GPU_ENABLED=no', 'BACKEND_GPU_WRITER=auto', 'PRICE_1=gpu/m=0.3,,1.2'];
  writeFileSync(join(dataDir, 'tandem.env'), lines.map((line) => `TANDEM_${line}\n`).join(''));
  const before = contentOf(dataDir);

  const output = await run(dataDir, 'check --port 9000');
  expect(output).toContain('127.0.0.1, port 9000');
  expect(output).toContain(`gpu  vllm  ${engine.url}  off  key …9f3a (stored)`);
  expect(output).toContain('gpu/m  input 0.3, output 1.2');
  expect(output).not.toContain('sk-marked');
  expect(contentOf(dataDir)).toEqual(before);
  expect(listModels).not.toHaveBeenCalled();
});

test('check makes no data folder, and names a database that is not ours by its own path', async () => {
  const folder = tempFolder();
  expect(await run(join(folder, 'new'), 'check')).toContain('The set-up is valid.');
  expect(readdirSync(folder)).toEqual([]);
  openSqlite(join(folder, 'config.db')).exec('CREATE TABLE theirs (id)').close();
  await expect(run(folder, 'check')).rejects.toThrow(`${join(folder, 'config.db')} is not the config database`);
});

test('backends list asks the running owner, and reads the database otherwise', async () => {
  const { engine, proxy, dataDir } = await folderWithBackend();
  await proxy.api('POST', '/v1/config/backends/gpu/test');
  expect(await run(dataDir, 'backends list')).toContain(`${engine.url}  up`);
  expect(await run(dataDir, 'check')).toContain(engine.url);
  await proxy.close();
  expect(JSON.parse(await run(dataDir, 'backends list --json'))).toMatchObject([{ id: 'gpu', last4: '9f3a' }]);
});

test('secrets init makes the key file once', async () => {
  const dataDir = tempFolder();
  expect(await run(dataDir, 'secrets status')).toContain('none yet');
  expect(await run(dataDir, 'secrets init')).toContain('Created');
  const made = contentOf(dataDir);
  expect(await run(dataDir, 'secrets init')).toContain('exists already');
  expect(await run(dataDir, 'secrets status')).toContain(`file (${join(dataDir, 'secrets.key')})`);
  expect(contentOf(dataDir)).toEqual(made);
});

test('secrets init makes no key while stored keys need a missing one', async () => {
  const { proxy, dataDir } = await folderWithBackend();
  await proxy.close();
  rmSync(join(dataDir, 'secrets.key'));
  await expect(run(dataDir, 'secrets status')).rejects.toThrow('locked');
  await expect(run(dataDir, 'secrets init')).rejects.toThrow('The stored keys of gpu');
  expect(existsSync(join(dataDir, 'secrets.key'))).toBe(false);
});

test('serve is the default command, reads the env file, and lets go on SIGTERM', async () => {
  const dataDir = tempFolder();
  writeFileSync(join(dataDir, 'tandem.env'), 'TANDEM_TRUST_LOOPBACK=off');
  const serving = run(dataDir, '--port 0');
  const { origin } = await vi.waitUntil(() => findOwner(dataDir), { timeout: 20_000 });
  expect((await fetch(`${origin}/v1/config`)).status).toBe(403);

  process.emit('SIGTERM');
  expect(await serving).toContain(`${origin}/v1`);
  expect(await findOwner(dataDir)).toBeNull();
});
