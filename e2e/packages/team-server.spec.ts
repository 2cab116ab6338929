import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, fetch } from 'undici';
import { DONE, delta, finish } from '../../proxy-core/testing/chat-frames';
import { installed } from '../installed';
import { test as base, expect, HI, originOf } from './fixtures';

const NAME = 'llm.example.com';
const PASSWORD = 'a long admin password';
const UNIT = readFileSync('deploy/tandem-dash.service', 'utf8');

const binFolder = () => join(installed('TEST_PACKAGES_DIR'), 'pack-current/bin');

/** Writes the example with a certificate of its own, inside the least that nginx needs around it. */
function writeNginxFiles(folder: string): void {
  const request = `req -x509 -newkey rsa:2048 -nodes -subj /CN=${NAME} -keyout privkey.pem -out fullchain.pem`;
  execFileSync('openssl', request.split(' '), { cwd: folder, stdio: 'pipe' });
  const site = readFileSync('deploy/nginx.conf', 'utf8').replaceAll('/etc/ssl/tandem-dash/', '');
  const spools = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`);
  const http = `http { access_log off; ${spools.join(' ')}\n${site}}`;
  writeFileSync(join(folder, 'nginx.conf'), `daemon off; master_process off; pid pid; events {} ${http}`);
}

/** The unit's command behind the example's nginx, on their real ports. `call` goes through nginx. */
const test = base.extend({
  call: async ({ run, home }, use) => {
    const dataDir = join(home, 'data');
    const command = /^ExecStart=(.*)$/m.exec(UNIT)[1].split(' ');
    run(
      command.map((word) => (word === '/var/lib/tandem-dash' ? dataDir : word)),
      { PATH: binFolder(), TANDEM_PORT: undefined, TANDEM_ADMIN_TOKEN: PASSWORD, TANDEM_ALLOWED_HOSTS: NAME },
    );
    await originOf(dataDir);
    writeNginxFiles(home);
    run(['/usr/sbin/nginx', '-p', home, '-c', 'nginx.conf', '-e', 'stderr']);

    const lookup = (_name, _options, found) => found(null, [{ address: '127.0.0.1', family: 4 }]);
    const dispatcher = new Agent({ connect: { ca: readFileSync(join(home, 'fullchain.pem')), lookup } });
    const call = (path: string, key?: string, json?: unknown) =>
      fetch(`https://${NAME}${path}`, {
        dispatcher,
        headers: key ? { authorization: `Bearer ${key}` } : {},
        ...(json && { method: 'POST', body: JSON.stringify(json) }),
      });
    await expect(() => call('/health')).toPass();
    await use(call);
    await dispatcher.destroy();
  },
});

test.use({
  ignoreHTTPSErrors: true,
  launchOptions: [
    ({ launchOptions }, use) =>
      use({ ...launchOptions, args: [...launchOptions.args, `--host-resolver-rules=MAP ${NAME} 127.0.0.1`] }),
    { scope: 'worker' },
  ],
});

const newKey = async (call) => (await (await call('/v1/config/users', PASSWORD, { label: 'laptop' })).json()).key;

test('a long request passes, and its stream flows while the engine is still writing', async ({ call, engine }) => {
  let goOn: () => void;
  const held = new Promise<void>((resolve) => (goOn = resolve));
  engine.next({ steps: [delta({ content: 'first' }), () => held, delta({ content: 'last' }), finish('stop'), DONE] });
  const messages = [{ role: 'user', content: 'x'.repeat(3_000_000) }];
  const answer = await call('/v1/chat/completions', await newKey(call), { ...HI, messages });
  expect(answer.status).toBe(200);

  let seen = '';
  for await (const text of answer.body.pipeThrough(new TextDecoderStream())) {
    seen += text;
    if (seen.includes('first')) goOn();
  }
  expect(seen).toMatch(/first.*last.*\[DONE\]/s);
});

test('a visitor without a key is refused, before and after the first key is made', async ({ call, engine }) => {
  const expectRefused = async () => {
    expect((await call('/v1/chat/completions', undefined, HI)).status).toBe(401);
    for (const path of ['/v1/models', '/v1/config', '/v1/usage/requests', '/metrics']) {
      expect((await call(path)).status, path).toBe(401);
    }
    expect((await fetch('http://127.0.0.1:8484/v1/config')).status, 'on the server itself').toBe(401);
  };
  await expectRefused();
  const key = await newKey(call);
  await expectRefused();
  expect((await call('/v1/config', key)).status, 'a user is no admin').toBe(401);
  expect(engine.requests).toEqual([]);
});

test('the admin signs in to the dashboard, which then updates live', async ({ call, page }) => {
  await page.goto(`https://${NAME}/dashboard/#/users`);
  await page.getByLabel('Admin password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByRole('heading', { name: 'Users', exact: true })).toBeVisible();
  await newKey(call);
  await expect(page.getByRole('main').getByText('laptop', { exact: true })).toBeVisible();
  expect(await page.context().cookies()).toMatchObject([{ secure: true, httpOnly: true }]);
});

test('a command that can read the data folder needs no password', async ({ call, run, home }) => {
  await (await call('/v1/chat/completions', await newKey(call), HI)).text();
  const usage = run(['tandem-dash', 'usage', '--data-dir', join(home, 'data'), '--by', 'user'], { PATH: binFolder() });
  await usage.prints(/laptop/);
  expect(await usage.exited).toBe(0);
});

test('systemd has nothing to say against the unit', ({ home }) => {
  const unit = join(home, 'units/tandem-dash.service');
  mkdirSync(join(home, 'units'));
  writeFileSync(unit, UNIT.replace('ExecStart=', `ExecStart=${binFolder()}/`));
  const { status, stderr } = spawnSync('systemd-analyze', ['verify', unit], { encoding: 'utf8' });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});
