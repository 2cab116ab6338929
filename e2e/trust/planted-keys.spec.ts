import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { sseData, sseEvent } from '../../proxy-core/protocols/sse';
import { delta, finish } from '../../proxy-core/testing/chat-frames';
import { hello } from '../../proxy-core/testing/fake-engine';
import { ROUTES } from '../../proxy-core/testing/route-table';
import { bearer, expect, test } from './fixtures';

// None but the user's looks like a key, so that no pattern hides what should have been hidden by its value.
const marked = (name: string) => `${name}/planted+mark&is-the-${name}-end`;
const SECRETS = {
  stored: marked('stored'),
  variable: marked('variable'),
  typed: marked('typed'),
  password: marked('password'),
  collect: marked('collect'),
  traces: marked('traces'),
  user: 'tdm-planted-in-a-variable',
  master: randomBytes(32).toString('base64'),
};

const found = (text: string, secrets: Record<string, string>): string[] =>
  Object.keys(secrets).filter((name) => {
    const secret = secrets[name];
    const spellings = [secret, encodeURIComponent(secret), secret.replace('/', '\\/'), btoa(secret)];
    return spellings.some((spelling) => text.includes(spelling.slice(0, 16)));
  });

/** The ways in which a backend fails, each quoting the key that it was sent. */
const FAILURES = [
  (key) => ({ status: 401, json: { error: { message: `Bad key ${key}`, code: key, param: key } } }),
  (key) => ({ status: 401, json: { error: `Bad key ${key.slice(0, 24)}...` } }),
  (key) => ({ status: 422, json: { detail: [{ msg: key, input: { key } }] } }),
  (key) => ({ status: 400, steps: [`{"error":{"message":"${key.replace('/', '\\u002f').replace('&', '\\u0026')}"}}`] }),
  (key) => ({ status: 500, steps: [`<p>${'.'.repeat(275)}${key}</p>`] }),
  (key) => ({ status: 429, headers: { 'retry-after': '60', 'x-key': key }, json: { error: { message: key } } }),
  (key) => ({ status: 307, headers: { location: `/login?key=${encodeURIComponent(key)}` }, json: {} }),
  (key) => ({ json: { error: { code: 400, message: key } } }),
  (key) => ({ steps: [sseEvent({ type: 'error', error: { type: 'invalid_request_error', message: key } })] }),
  (key) => ({ steps: [delta({ content: 'a' }), sseData({ error: { code: 400, message: key } })] }),
  (key) => ({ steps: [delta({ content: 'a' }), `: ${key}\n\ndata: refused ${key}\n\n`, finish('stop')] }),
];
const quoting =
  (failure) =>
  ({ headers }) =>
    failure(headers['x-api-key'] ?? headers.authorization.slice('Bearer '.length));

test('no planted secret is in any answer, log line, export, journal row or file', async ({
  app,
  startEngine,
  listen,
}) => {
  const [engine, keyless] = [await startEngine(), await startEngine()];
  const seen: [place: string, text: string][] = [];
  const heardElsewhere: string[] = [];
  const elsewhere = createServer(async (request, response) => {
    const { 'x-traces-key': _, ...headers } = request.headers;
    heardElsewhere.push(request.url + JSON.stringify(headers) + Buffer.concat(await request.toArray()));
    response.end();
  });
  const elsewhereUrl = `http://127.0.0.1:${await listen(elsewhere)}`;
  const env = {
    TANDEM_BACKENDS: 'cloud',
    TANDEM_BACKEND_CLOUD_KIND: 'anthropic',
    TANDEM_BACKEND_CLOUD_URL: engine.url,
    TANDEM_BACKEND_CLOUD_KEY: SECRETS.variable,
    TANDEM_API_KEYS: `ci:${SECRETS.user}`,
    TANDEM_ADMIN_TOKEN: SECRETS.password,
    TANDEM_SECRETS_KEY: SECRETS.master,
    TANDEM_COLLECT_TOKEN: SECRETS.collect,
    TANDEM_OTLP_ENDPOINT: elsewhereUrl,
    TANDEM_OTLP_HEADERS: `x-traces-key=${SECRETS.traces}`,
  };
  await app.start({ env, args: ['--verbose'] });
  const made = await app.api('POST', '/v1/config/users', { label: 'laptop' });
  const secrets = { ...SECRETS, made: made.key };

  const call = async (method, path, json?, headers = {}) => {
    const body = typeof json === 'string' ? json : JSON.stringify(json);
    const response = await fetch(app.url + path, { method, body, headers });
    seen.push([`${method} ${path}`, JSON.stringify([...response.headers]) + (await response.text())]);
    return response.status;
  };
  const box = { id: 'box', kind: 'vllm', url: engine.url, key: SECRETS.stored, harness: 'on' };
  expect(await call('POST', '/v1/config/backends', { ...box, host: 'exporter', host_url: elsewhereUrl })).toBe(201);
  await call('POST', '/v1/config/backends', { id: 'keyless', kind: 'vllm', url: keyless.url });

  const slips = [{ ...box }, { ...box, id: 'new', keey: SECRETS.typed }, { ...box, key: `${SECRETS.typed} x` }];
  const urls = [`http://me:${encodeURIComponent(SECRETS.typed)}@box`, `${engine.url}?key=${SECRETS.typed}`];
  for (const slip of [...slips, ...urls.map((url) => ({ ...box, url })), `{"key":${SECRETS.typed}}`]) {
    expect(await call('POST', '/v1/config/backends', slip)).toBeGreaterThanOrEqual(400);
  }
  expect(await call('PATCH', '/v1/config/backends/box', { url: elsewhereUrl })).toBe(422);
  expect(await call('POST', '/v1/config/test', { id: 'box', kind: 'vllm', url: elsewhereUrl })).toBe(422);
  await call('POST', '/v1/session', { password: SECRETS.password });
  await call('POST', '/v1/session', { password: SECRETS.typed });

  const credentials = { ...bearer(made.key), 'x-api-key': SECRETS.user, cookie: `key=${SECRETS.user}` };
  const messages = [{ role: 'user', content: 'Hi' }];
  const ask = (path, model, stream) =>
    call('POST', `${path}?key=${SECRETS.user}`, { model, stream, messages, input: 'Hi', max_tokens: 9 }, credentials);
  for (const script of [hello, ...FAILURES.map(quoting)]) {
    engine.script = script;
    for (const model of ['box/m', 'cloud/m', 'keyless/m']) {
      await Promise.all(
        ['/v1/chat/completions', '/v1/messages', '/v1/responses'].flatMap((path) =>
          [true, false].map((stream) => ask(path, model, stream)),
        ),
      );
    }
    await call('POST', '/v1/config/test-message', { model: 'box/m' });
    if (script === hello) continue;
    for (const path of ['/v1/models', '/version', '/metrics']) engine.pages.set(path, script);
    await call('POST', '/v1/config/backends/box/test');
    await call('POST', '/v1/config/test', { kind: 'vllm', url: engine.url, key: SECRETS.typed });
    await call('GET', '/v1/config');
  }

  // A model that has read the keys in a file, and loops on them. The client gets its words; the journal must not.
  const looping = `The keys are ${SECRETS.stored} and ${SECRETS.variable} and ${made.key}, so let me check again. `;
  engine.script = { steps: [...Array(400).fill(delta({ reasoning_content: looping })), finish('stop')] };
  await (await app.post('/v1/chat/completions', { model: 'box/m', stream: true, messages })).text();
  const journal = (await app.api('GET', '/v1/conductor/journal?limit=1000')).data;
  for (const { id } of journal.slice(0, 10)) await call('GET', `/v1/conductor/decisions/${id}`);
  expect(seen.slice(-10).join()).toContain('let me check again');

  await call('POST', '/v1/backups', {});
  const pages = ROUTES.admin.filter((route) => /^GET [^:]*$/.test(route) && route !== 'GET /v1/events');
  // Some routes refuse a parameter that they do not know, and would then show nothing.
  for (const page of pages)
    for (const query of ['', '?limit=1000']) await call('GET', page.slice('GET '.length) + query);
  await call('GET', '/v1/usage/export?format=json');
  for (const command of [['check'], ['backends', 'list', '--json'], ['usage']]) {
    seen.push([command.join(' '), await app.command(...command)]);
  }
  // It exits with an error, since the command is not given the master key.
  seen.push(['secrets status', await app.command('secrets', 'status').catch(String)]);
  const readFiles = () => {
    for (const name of readdirSync(app.home, { recursive: true })) {
      const path = join(app.home, name);
      if (!statSync(path, { throwIfNoEntry: false })?.isFile()) continue;
      seen.push([name, readFileSync(path, 'latin1')]);
      if (/\.(db|json|token)$|-wal$/.test(name))
        expect.soft(statSync(path).mode & 0o077, `the mode of ${name}`).toBe(0);
    }
  };
  readFiles();
  await app.stop();
  readFiles();

  const sentTo = ({ requests }) =>
    requests.map(({ path, headers, bytes }) => path + JSON.stringify(headers) + bytes).join();
  expect(found(sentTo(engine), secrets)).toEqual(['stored', 'variable']);
  expect(heardElsewhere.join()).toMatch(/^(?=.*\/v1\/traces)(?=.*\/metrics)/s);
  seen.push(
    ['the log', app.output],
    ['a backend without a key', sentTo(keyless)],
    ['collector and exporter', heardElsewhere.join()],
  );
  const leaks = seen.flatMap(([place, text]) => found(text, secrets).map((name) => `${name} in ${place}`));
  expect([...new Set(leaks)]).toEqual([]);
});
