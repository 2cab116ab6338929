import { text } from 'node:stream/consumers';
import { rawRequest, rawResponse } from '../../proxy-core/testing/raw-http';
import { ROUTES } from '../../proxy-core/testing/route-table';
import { bearer, expect, test } from './fixtures';
import { OUR_ADDRESS } from './other-machine';

const PASSWORD = 'correct horse';
const COLLECT_TOKEN = 'collect-0123456789abcdef';
const FORWARDED = { headers: { 'x-forwarded-for': '192.0.2.7' } };
const FOREIGN = { origin: 'https://page.example' };
const SHELL = {
  type: 'function',
  function: { name: 'bash', parameters: { properties: { command: { type: 'string' } } } },
};
/** The route was reached, whatever it made of a body and ids that mean nothing. */
const IN = 'in';

async function outcome(url, route, { prefix = '', ...options }) {
  const [method, pattern] = route.split(' ');
  const path = prefix + pattern.replace(/:\w+(\{.*\})?/g, 'none').replace('*', '');
  const response = await rawResponse(url, { ...options, method, path }, /^P/.test(method) ? '[]' : undefined);
  const status = response.statusCode;
  const outsideDoor = status === 404 && (await text(response)).includes('This address serves only');
  response.destroy();
  return [401, 403, 429, 500].includes(status) || outsideDoor ? status : IN;
}

/** Each row is a caller's name, its request options, and what it gets from each group of routes in turn. */
async function expectTable(url, rows) {
  for (const [caller, options, ...expected] of rows) {
    const wrong = [];
    for (const [column, routes] of Object.values(ROUTES).entries()) {
      for (const route of routes) {
        const got = await outcome(url, route, options);
        if (got !== expected[column]) wrong.push(`${route}: ${got} instead of ${expected[column]}`);
      }
    }
    expect.soft(wrong, caller).toEqual([]);
  }
}

async function afar(app, otherMachine) {
  const { port } = new URL(app.url);
  const socketPath = await otherMachine.socketTo(Number(port));
  return (headers = {}) => ({ socketPath, headers: { host: `${OUR_ADDRESS}:${port}`, ...headers } });
}

test('every route against every caller, with user keys and an admin password', async ({
  app,
  otherMachine,
  startEngine,
}) => {
  const env = {
    TANDEM_ADMIN_TOKEN: PASSWORD,
    TANDEM_COLLECT_TOKEN: COLLECT_TOKEN,
    TANDEM_ALLOWED_ORIGINS: 'https://chat.example',
  };
  await app.start({ env, args: ['--host', '0.0.0.0'] });
  const engine = await startEngine();
  await app.api('POST', '/v1/config/backends', { id: 'box', kind: 'vllm', url: engine.url, harness: 'on' });
  const user = await app.api('POST', '/v1/config/users', { label: 'laptop' });
  const revoked = await app.api('POST', '/v1/config/users', { label: 'ci', enabled: false });
  const turn = { model: 'm', stream: true, messages: [{ role: 'user', content: 'Fix the build' }], tools: [SHELL] };
  await (await app.post('/v1/chat/completions', turn, bearer(user.key))).text();
  const [prefix, token] = /\/s\/([\w-]+)/.exec(engine.requests.map(({ bytes }) => bytes).join());
  const cookie = (await app.post('/v1/session', { password: PASSWORD })).headers.get('set-cookie').split(';')[0];
  const other = await afar(app, otherMachine);
  const here = (headers) => ({ headers });

  // biome-ignore format: a table
  await expectTable(app.url, [
    //                                                                              model library collect admin home signIn open
    ['local',                            {},                                        IN,  IN,  401, IN,  IN,  IN,  IN],
    ['local, with a revoked key',        here(bearer(revoked.key)),                 401, 401, 401, IN,  IN,  IN,  IN],
    ['forwarded',                        FORWARDED,                                 401, 401, 401, 401, 401, IN,  IN],
    ['another machine',                  other(),                                   401, 401, 401, 401, 401, IN,  IN],
    ['another, naming localhost',        other({ host: 'localhost' }),              401, 401, 401, 401, 401, IN,  IN],
    ['another, "forwarded" from here',   other({ 'x-forwarded-for': '127.0.0.1' }), 401, 401, 401, 401, 401, IN,  IN],
    ['user key',                         other(bearer(user.key)),                   IN,  IN,  401, 401, 401, IN,  IN],
    ['revoked key',                      other(bearer(revoked.key)),                401, 401, 401, 401, 401, IN,  IN],
    ['session token in the path',        { ...other(), prefix },                    404, IN,  404, 404, 404, 404, 404],
    ['made-up session token',            { ...other(), prefix: '/s/made-up' },      401, 401, 401, 401, 401, 401, 401],
    ['session token as a key',           other(bearer(token)),                      401, 401, 401, 401, 401, IN,  IN],
    ['collect token',                    other(bearer(COLLECT_TOKEN)),              401, 401, IN,  401, 401, IN,  IN],
    ['admin password',                   other(bearer(PASSWORD)),                   401, 401, 401, IN,  403, IN,  IN],
    ['foreign Origin',                   here(FOREIGN),                             403, 403, 403, 403, 403, 403, 403],
    ['null Origin',                      here({ origin: 'null' }),                  403, 403, 403, 403, 403, 403, 403],
    ['foreign Origin, with a user key',  here({ ...FOREIGN, ...bearer(user.key) }), IN,  IN,  403, 403, 403, 403, 403],
    ['foreign Origin, with the cookie',  here({ ...FOREIGN, cookie }),              403, 403, 403, 403, 403, 403, 403],
    ['allowed Origin',                   here({ origin: 'https://chat.example' }),  IN,  IN,  403, 403, 403, 403, 403],
    ['rebound Host',                     here({ host: 'rebound.example' }),         403, 403, 403, 403, 403, 403, 403],
    ['signed in',                        other({ cookie }),                         401, 401, 401, IN,  403, IN,  IN],
    ['signed out again',                 other({ cookie }),                         401, 401, 401, 401, 401, IN,  IN],
  ]);
});

test('every route against every caller, with nothing set but a wider bind', async ({ app, otherMachine }) => {
  await app.start({ args: ['--host', '0.0.0.0'] });
  const other = await afar(app, otherMachine);

  // biome-ignore format: a table
  await expectTable(app.url, [
    //                             model library collect admin home signIn open
    ['local',           {},        IN, IN, 401, IN,  IN,  403, IN],
    ['forwarded',       FORWARDED, IN, IN, 401, 403, 403, 403, IN],
    ['another machine', other(),   IN, IN, 401, 403, 403, 403, IN],
  ]);
  const spellings = [
    '/%761/config',
    '/v1/%63onfig',
    '/dashboard/../v1/config',
    '/dashboard/%2e%2e/v1/config',
    '//v1/config',
  ];
  const outsideScreens = ['/dashboard/..%2fmain%2fcli.js', '/dashboard/..%5cmain%5ccli.js'];
  for (const path of [
    ...spellings,
    ...outsideScreens,
    '/s/../v1/config',
    'http://localhost/v1/config',
    '/v1\\config',
  ]) {
    expect([400, 403, 404], path).toContain((await rawRequest(app.url, { ...other(), path })).status);
  }
});

test('another machine reaches nothing by default, and never a backend’s key without one of its own', async ({
  app,
  otherMachine,
  startEngine,
}) => {
  const other = await afar(app, otherMachine);
  await expect(rawRequest(`${app.url}/health`, other())).rejects.toThrow();

  await app.start({ args: ['--host', '0.0.0.0'] });
  const [paid, down] = [await startEngine(), await startEngine({ models: ['own'] })];
  down.script = { status: 503, headers: { 'retry-after': '60' }, json: {} };
  await app.api('POST', '/v1/config/backends', { id: 'paid', kind: 'openai', url: paid.url, key: 'sk-0123456789' });
  await app.api('POST', '/v1/config/backends', { id: 'down', kind: 'vllm', url: down.url, fallback: ['paid/m'] });
  const ask = async (model) =>
    (await rawRequest(`${app.url}/v1/chat/completions`, { ...other(), method: 'POST' }, JSON.stringify({ model })))
      .status;
  expect([await ask('paid/m'), await ask('own'), paid.requests.length]).toEqual([401, 503, 0]);
  expect(await app.chat('own')).toBe(200);
});
