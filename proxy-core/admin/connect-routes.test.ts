import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startEngine, startTestProxy } from '../testing/test-proxy';

const PATH = '/v1/connect/claude-code';
const PASSWORD = 'a-long-admin-password';

async function start(options = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'connect-'));
  vi.stubEnv('CLAUDE_CONFIG_DIR', join(folder, 'claude'));
  vi.stubEnv('HOME', folder);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  mkdirSync(join(folder, 'claude'));
  const engine = await startEngine({ models: [{ id: 'coder', max_model_len: 40_960 }] });
  const proxy = await startTestProxy({ backends: [{ id: 'box', kind: 'vllm', url: engine.url }], ...options });
  const file = join(folder, 'claude/settings.json');
  return { proxy, file, written: () => JSON.parse(readFileSync(file, 'utf8')).env };
}

test("writes the proxy's address and the engine's context length, or the one set by hand", async () => {
  const { proxy, written } = await start();
  await proxy.api('POST', PATH, { model: 'coder' });
  expect(written()).toMatchObject({ ANTHROPIC_BASE_URL: proxy.url, CLAUDE_CODE_MAX_CONTEXT_TOKENS: '40960' });
  expect((await proxy.api('GET', '/v1/config/users')).body.data).toEqual([]);

  await proxy.api('PUT', '/v1/config/backends/box/models/coder', { context_length: 8192 });
  await proxy.api('POST', PATH, { model: 'box/coder' });
  expect(written()).toMatchObject({ CLAUDE_CODE_MAX_CONTEXT_TOKENS: '8192', CLAUDE_CODE_MAX_OUTPUT_TOKENS: '2048' });
});

test('where loopback is not trusted the agent gets a working key, until undo', async () => {
  const { proxy, written } = await start({ flags: { trustLoopback: false } });
  const asWindow = (path, json) =>
    proxy.core.fetch(new Request(proxy.url + path, { method: 'POST', body: JSON.stringify(json) }));
  const answer = await (await asWindow(PATH, { model: 'coder' })).text();
  const key = written().ANTHROPIC_AUTH_TOKEN;
  expect(answer).not.toContain(key);

  const models = () => fetch(`${proxy.url}/v1/models`, { headers: { authorization: `Bearer ${key}` } });
  expect((await models()).status).toBe(200);
  await asWindow(`${PATH}/undo`, {});
  expect((await models()).status).toBe(401);
});

test("an admin on another machine neither reads nor writes this one's files", async () => {
  const { proxy, file } = await start({ env: { TANDEM_ADMIN_TOKEN: PASSWORD } });
  const headers = { authorization: `Bearer ${PASSWORD}`, 'x-forwarded-for': '192.0.2.7' };
  const view = await (await fetch(`${proxy.url}/v1/connect`, { headers })).json();
  expect(view).toMatchObject({ clients: null, models: [{ context_length: 40_960 }] });

  for (const [path, json] of [
    [PATH, { model: 'coder' }],
    [PATH, { model: 'coder', dry_run: true }],
    [`${PATH}/undo`, {}],
  ]) {
    expect((await proxy.post(path, json, { headers })).status).toBe(403);
  }
  expect(existsSync(file)).toBe(false);
});

test('each refusal names its cause', async () => {
  const { proxy, file } = await start();
  const refusal = async (path, json) => {
    const { status, body } = await proxy.api('POST', path, json);
    return `${status} ${body.error.message}`;
  };
  expect(await refusal('/v1/connect/constructor', { model: 'coder' })).toMatch(/^404 .*no client/);
  expect(await refusal(PATH, { model: 'codr' })).toMatch(/^422 .*"codr".*coder/);
  expect(await refusal(PATH, { model: 'coder', fingerprint: 'old' })).toMatch(/^409 .*changed since/);
  writeFileSync(file, '{"env": ');
  expect(await refusal(PATH, { model: 'coder' })).toMatch(/^422 .*left alone.*not valid JSON/);
});
