import { createServer } from 'node:http';
import { expect, test } from './fixtures';

const ASK = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: 'Hi' }] });

test.use({
  launchOptions: ({ launchOptions }, use) =>
    use({ ...launchOptions, args: [...launchOptions.args, '--host-resolver-rules=MAP *.example 127.0.0.1'] }),
});

const blankPage = () => createServer((_, response) => response.setHeader('content-type', 'text/html').end('<body>'));

/** The status that the page could read, if any. */
const fetchIn = (page, url, init = {}) =>
  page.evaluate(
    ([target, options]) =>
      fetch(target, options).then(
        ({ status }) => status,
        () => 'blocked',
      ),
    [url, init],
  );

for (const [where, host] of [
  ['another site', 'page.example'],
  ['another port of this machine', '127.0.0.1'],
]) {
  test(`a page on ${where} can read, spend, change and frame nothing`, async ({ app, page, listen, startEngine }) => {
    const engine = await startEngine();
    await app.api('POST', '/v1/config/backends', { id: 'box', kind: 'vllm', url: engine.url, key: 'sk-0123456789' });
    const before = await app.api('GET', '/v1/config/audit');
    await page.goto(`http://${host}:${await listen(blankPage())}/`);

    for (const path of ['/v1/config', '/v1/usage/export', '/v1/models', '/health', '/metrics']) {
      expect(await fetchIn(page, app.url + path), path).toBe('blocked');
    }
    const blind = { method: 'POST', mode: 'no-cors' };
    await fetchIn(page, `${app.url}/v1/chat/completions`, { ...blind, body: ASK });
    await fetchIn(page, `${app.url}/v1/config/users`, { ...blind, body: '{"label":"page"}' });
    await fetchIn(page, `${app.url}/v1/config/backends/box`, { method: 'DELETE' });
    const guessedKey = { method: 'POST', body: ASK, headers: { authorization: 'Bearer anything' } };
    expect(await fetchIn(page, `${app.url}/v1/chat/completions`, guessedKey)).toBe('blocked');

    // A frame's GET and a form without a referrer carry no Origin, or a null one.
    const answered = (path) => page.waitForResponse(app.url + path).then((response) => response.status());
    const statuses = Promise.all([answered('/v1/usage/export'), answered('/v1/config/users')]);
    const frameRefused = page.waitForEvent('console', (message) => message.text().includes('frame-ancestors'));
    await page.setContent(`
      <meta name="referrer" content="no-referrer">
      <iframe src="${app.url}/dashboard/"></iframe>
      <iframe src="${app.url}/v1/usage/export"></iframe>
      <iframe name="sink"></iframe>
      <form method="post" enctype="text/plain" target="sink" action="${app.url}/v1/config/users">
        <input name='{"label":"form' value='"}'>
      </form>
      <script>document.forms[0].submit()</script>`);
    expect(await statuses).toEqual([403, 403]);
    await frameRefused;

    expect(engine.requests).toEqual([]);
    expect(await app.api('GET', '/v1/config/audit')).toEqual(before);
    const rows = (await app.api('GET', '/v1/usage/requests')).data;
    expect(rows.map(({ error_type }) => error_type)).toEqual(['foreign_origin', 'foreign_origin']);
  });
}

test('a page whose name now leads to this machine is refused', async ({ app, page }) => {
  const rebound = app.url.replace('127.0.0.1', 'rebound.example');
  expect((await page.goto(`${rebound}/dashboard/`)).status()).toBe(403);
  expect(await fetchIn(page, '/v1/config')).toBe(403);
  expect(await fetchIn(page, '/v1/chat/completions', { method: 'POST', body: ASK })).toBe(403);
});

test('a user key or an allowed origin opens the model routes to a page, and no others', async ({
  app,
  page,
  listen,
  startEngine,
}) => {
  const port = await listen(blankPage());
  await app.start({ env: { TANDEM_ALLOWED_ORIGINS: `http://chat.example:${port}` } });
  await app.api('POST', '/v1/config/backends', { id: 'box', kind: 'vllm', url: (await startEngine()).url });
  const { key } = await app.api('POST', '/v1/config/users', { label: 'laptop' });
  for (const [host, credential] of [
    ['page.example', { 'x-api-key': key }],
    ['chat.example', {}],
  ]) {
    await page.goto(`http://${host}:${port}/`);
    const headers = { 'content-type': 'application/json', ...credential };
    expect(await fetchIn(page, `${app.url}/v1/chat/completions`, { method: 'POST', body: ASK, headers })).toBe(200);
    expect(await fetchIn(page, `${app.url}/v1/config`, { headers: credential })).toBe('blocked');
  }
});
