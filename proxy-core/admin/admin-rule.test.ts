import { expect, onTestFinished, test, vi } from 'vitest';
import { findOwner } from '../config/owner';
import { startTestProxy } from '../testing/test-proxy';
import { PasswordCheck } from './admin-rule-password';

const PASSWORD = 'correct horse';
const WITH_PASSWORD = { env: { TANDEM_ADMIN_TOKEN: PASSWORD } };
const FORWARDED = { 'x-forwarded-for': '192.0.2.7' };
const bearer = (token) => ({ authorization: `Bearer ${token}` });

async function start(options) {
  const proxy = await startTestProxy(options);
  const call = (method, path, headers, json) =>
    fetch(proxy.url + path, { method, headers, body: JSON.stringify(json) });
  return {
    proxy,
    call,
    status: async (headers) => (await call('GET', '/v1/config', headers)).status,
    signIn: (password) => call('POST', '/v1/session', FORWARDED, { password }),
  };
}

test.each([
  ['no password', {}, { local: 200, remote: 403, admin: 403 }],
  ['a password', WITH_PASSWORD, { local: 200, remote: 401, admin: 200 }],
  ['login on', { ...WITH_PASSWORD, flags: { dashboardLogin: true } }, { local: 401, remote: 401, admin: 200 }],
  ['loopback not trusted', { flags: { trustLoopback: false } }, { local: 403, remote: 403, admin: 403 }],
])('who comes in with %s', async (_, { env, flags }, expected) => {
  const userKey = 'tdm-0123456789abcdef';
  const { proxy, status } = await start({ flags, env: { ...env, TANDEM_API_KEYS: `ci:${userKey}` } });
  const owner = await findOwner(proxy.dataDir);
  expect({
    local: await status(),
    remote: await status(FORWARDED),
    admin: await status({ ...FORWARDED, ...bearer(PASSWORD) }),
    user: await status({ ...FORWARDED, ...bearer(userKey) }),
    owner: await status(bearer(owner.token)),
    window: (await proxy.core.fetch(new Request('http://localhost/v1/config'))).status,
  }).toEqual({ ...expected, user: expected.remote, owner: 200, window: 200 });
});

test('a session lasts from sign-in to sign-out, and signs its changes', async () => {
  const { call, status, signIn } = await start(WITH_PASSWORD);
  expect(await (await call('GET', '/v1/session', FORWARDED)).json()).toEqual({ password_set: true, signed_in: false });
  expect((await signIn('wrong')).status).toBe(401);

  const cookie = (await signIn(PASSWORD)).headers.get('set-cookie');
  expect(cookie).toMatch(/HttpOnly; SameSite=Strict/);
  const headers = { ...FORWARDED, cookie: cookie.split(';')[0] };
  await call('POST', '/v1/config/users', headers, { label: 'ci' });
  expect((await (await call('GET', '/v1/config/audit', headers)).json()).data[0].actor).toMatch(/^admin@/);
  expect(await status({ ...headers, origin: 'https://example.com' })).toBe(403);

  await call('DELETE', '/v1/session', headers);
  expect(await status(headers)).toBe(401);
});

test('guesses are limited by form and by bearer together, and local callers stay in', async () => {
  const { status, signIn } = await start(WITH_PASSWORD);
  for (let guess = 0; guess < 5; guess++) {
    expect((await signIn(`form ${guess}`)).status).toBe(401);
    expect(await status({ ...FORWARDED, ...bearer(`bearer-${guess}`) })).toBe(401);
  }
  expect((await signIn(PASSWORD)).status).toBe(429);
  expect(await status({ ...FORWARDED, ...bearer(PASSWORD) })).toBe(429);
  expect(await status()).toBe(200);
});

test('a lock-out holds one address for five minutes, and repeating one old password causes none', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const check = new PasswordCheck(PASSWORD);
  for (let guess = 0; guess < 10; guess++) {
    check.accepts(`guess ${guess}`, 'guesser');
    check.accepts('old password', 'script');
  }
  expect(() => check.accepts(PASSWORD, 'guesser')).toThrow('Too many');
  expect(check.accepts(PASSWORD, 'script')).toBe(true);
  vi.advanceTimersByTime(5 * 60_000 + 1);
  expect(check.accepts(PASSWORD, 'guesser')).toBe(true);
});

test('changing addresses buys no more than a hundred guesses', () => {
  const check = new PasswordCheck(PASSWORD);
  for (let guess = 0; guess < 100; guess++) check.accepts(`guess ${guess}`, `2001:db8::${guess}`);
  expect(() => check.accepts(PASSWORD, '2001:db8::ffff')).toThrow('Too many');
});
