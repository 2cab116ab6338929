import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, expectAccessible, screenshots, test } from './fixtures';

/** The command's checks, each as one line, with its exit status. */
async function doctor(app, ...flags) {
  const run = app.command('doctor', '--json', '--no-keychain', ...flags);
  const { stdout, code } = await run.then(
    (stdout) => ({ stdout, code: 0 }),
    (error) => error,
  );
  const checks = Object.values(JSON.parse(stdout)).flat();
  return {
    code,
    lines: checks.map(({ level, subject, message, fix }) => `${level} ${subject}: ${message} ${fix ?? ''}`),
  };
}
const linesLike = (...patterns) => expect.arrayContaining(patterns.map((pattern) => expect.stringMatching(pattern)));

async function connectedCodex(app, addBackend, key?: string) {
  const engine = await addBackend({ key }, { models: [{ id: 'coder', max_model_len: 40_960 }], key });
  await app.api('POST', '/v1/connect/codex', { model: 'coder', own_key: true });
  return engine;
}

test('the screen finds each fault, says how to fix it, and clears when it is fixed', async ({
  page,
  app,
  open,
  addBackend,
}) => {
  await connectedCodex(app, addBackend);
  await addBackend({ id: 'cloud', kind: 'generic', key: 'the-wrong-key-0123' }, { key: 'the-right-key-0123' });
  await app.api('PUT', '/v1/config/backends/box/models/coder', { context_length: 8192 });

  await open('/doctor');
  await expect(page.getByText('Found 1 problem and 1 warning.')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Backends' })).toContainText(/cloud.*refused.*valid key/);
  await expect(page.getByRole('region', { name: 'Connected agents' })).toContainText(
    /40,960.*8,192.*connect codex --model coder/,
  );
  await expectAccessible(page);
  await screenshots(page, 'doctor');

  await app.api('PATCH', '/v1/config/backends/cloud', { key: 'the-right-key-0123' });
  await app.command('connect', 'codex', '--model', 'coder');
  await page.getByRole('button', { name: 'Check again' }).click();
  await expect(page.getByText('Everything is in order.')).toBeVisible();
});

test('the command follows an agent from working to broken', async ({ app, addBackend }) => {
  const engine = await connectedCodex(app, addBackend);
  expect(await app.command('doctor')).toMatch(/ok +Codex: Uses coder\.\n\nEverything is in order/);

  const [{ id }] = (await app.api('GET', '/v1/config/users')).data;
  await app.api('PATCH', `/v1/config/users/${id}`, { enabled: false });
  expect(await doctor(app)).toEqual({ code: 1, lines: linesLike(/^bad Codex: .*disabled/) });
  await app.api('DELETE', `/v1/config/users/${id}`);
  expect((await doctor(app)).lines).toEqual(linesLike(/^bad Codex: .*deleted.*connect codex/));

  await app.command('connect', 'codex', '--model', 'coder');
  await app.start({ args: ['--no-trust-loopback'] });
  await engine.close();
  expect((await doctor(app)).lines).toEqual(linesLike(/^bad Codex: .*asks for one/, /^bad box: .*Start the engine/));

  writeFileSync(join(app.home, '.codex/config.toml'), 'model =');
  expect((await doctor(app)).lines).toEqual(linesLike(/^bad Codex: .*not valid TOML/));
});

test('the command examines a stopped proxy, and changes nothing', async ({ app, startEngine, addBackend }) => {
  await connectedCodex(app, addBackend, 'a-stored-key-0123');
  await app.stop();
  const { port } = new URL(app.url);
  expect(await doctor(app, '--port', port)).toEqual({
    code: 0,
    lines: linesLike(
      /^warn .*not running/,
      /^ok Master key: .*secrets\.key/,
      /^ok box: .*1 model/,
      /^ok Codex/,
      /^ok Ledger/,
    ),
  });

  const squatter = await startEngine();
  const ledger = join(app.dataDir, 'ledger.db');
  rmSync(join(app.dataDir, 'secrets.key'));
  writeFileSync(ledger, 'not a database');
  chmodSync(app.dataDir, 0o755);
  chmodSync(join(app.dataDir, 'config.db'), 0o644);
  expect(await doctor(app, '--port', String(squatter.port))).toEqual({
    code: 1,
    lines: linesLike(
      /^bad .*taken by another program.*set by --port/,
      /^bad Master key: .*out of reach.*secrets\.key/,
      /^bad box: .*master key/,
      /^bad Ledger: .*sets the file aside/,
      /^warn config\.db: .*chmod 600/,
      /^warn Codex: It points at/,
    ),
  });
  expect(readFileSync(ledger, 'utf8')).toBe('not a database');
  expect(existsSync(join(app.dataDir, 'secrets.key'))).toBe(false);

  await app.start();
  expect((await doctor(app)).lines).toEqual(linesLike(/^bad ledger\.db: It was damaged/, /^bad Master key/));
});

test('the command copes with a first run, and with a set-up that cannot start', async ({ app }) => {
  await app.stop();
  const fresh = join(app.home, 'fresh');
  const { code, lines } = await doctor(app, '--data-dir', fresh, '--port', '0');
  expect({ code, lines }).toEqual({ code: 0, lines: linesLike(/first start/, /^warn Backends: None/) });
  expect(existsSync(fresh)).toBe(false);

  const file = join(app.dataDir, 'tandem.env');
  writeFileSync(file, 'TANDEM_PROT=1\n');
  expect(await doctor(app)).toEqual({
    code: 1,
    lines: [expect.stringMatching(/^bad Set-up: TANDEM_PROT.*TANDEM_PORT/)],
  });
  expect((await doctor(app, '--data-dir', file, '--port', '0')).lines).toEqual(linesLike(/^bad .*not a folder/));
});

test('an admin on another machine is told nothing of the agents on this one', async ({ app }) => {
  await app.start({ env: { TANDEM_ADMIN_TOKEN: 'a-long-admin-password' } });
  const headers = { authorization: 'Bearer a-long-admin-password', 'x-forwarded-for': '192.0.2.7' };
  const report = await (await app.post('/v1/doctor', {}, headers)).json();
  expect(Object.keys(report)).toEqual(['port', 'keychain', 'data', 'backends']);
});
