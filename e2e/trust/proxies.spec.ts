import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createServer as createTlsServer } from 'node:tls';
import { test as base, expect } from './fixtures';
import { OUR_ADDRESS } from './other-machine';

const KEY = 'sk-0123456789abcdef';
const PROXY_USER = 'me:p%40ssword';

const splice = (a, b) => a.pipe(b.on('error', () => a.destroy())).pipe(a);

const test = base.extend({
  /** One engine, behind TLS on an address that is not loopback, and a proxy that alone knows it as `engine.example`. */
  site: async ({ app, startEngine, listen, otherMachine: _ }, use) => {
    const engine = await startEngine({ key: KEY });
    const openssl = (command) => execFileSync('openssl', command.split(' '), { cwd: app.home, stdio: 'pipe' });
    const newKey = '-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes';
    openssl(`req -x509 ${newKey} -subj /CN=authority -keyout ca.key -out ca.pem`);
    const serveTls = (names, days = 1) => {
      openssl(`req ${newKey} -subj /CN=engine -addext subjectAltName=${names} -keyout key.pem -out request.pem`);
      const cert = openssl(`x509 -req -in request.pem -copy_extensions copy -CA ca.pem -CAkey ca.key -days ${days}`);
      const options = { cert, key: readFileSync(join(app.home, 'key.pem')) };
      return listen(
        createTlsServer(options, (socket) => splice(socket, connect(engine.port, '127.0.0.1'))),
        OUR_ADDRESS,
      );
    };

    const asked: string[] = [];
    const admits = ({ method, url, headers }) => {
      asked.push(`${method} ${url}`);
      return headers['proxy-authorization'] === `Basic ${btoa(decodeURIComponent(PROXY_USER))}`;
    };
    const proxy = createServer((incoming, response) => {
      if (!admits(incoming)) return response.writeHead(407).end();
      const { method, headers, url } = incoming;
      const onward = request({ host: '127.0.0.1', port: engine.port, path: new URL(url).pathname, method, headers });
      incoming
        .pipe(onward)
        .on('response', (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
    }).on('connect', (incoming, socket) => {
      if (!admits(incoming)) return socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      splice(socket, connect(Number(incoming.url.split(':')[1]), OUR_ADDRESS));
    });

    await use({
      engine,
      asked,
      serveTls,
      port: await serveTls(`DNS:engine.example,IP:${OUR_ADDRESS}`),
      proxy: `127.0.0.1:${await listen(proxy)}`,
      authority: join(app.home, 'ca.pem'),
      tryUrl: (url) => app.api('POST', '/v1/config/test', { kind: 'generic', url, key: KEY }),
    });
  },
});

test('requests go through the proxy of the env file, and around it for loopback and NO_PROXY', async ({
  app,
  site,
}) => {
  const proxy = `${PROXY_USER}@${site.proxy}`;
  const lines = [
    `https_proxy=${proxy}`,
    `HTTP_PROXY=http://${proxy}`,
    'NO_PROXY=192.0.2.0/24',
    `NODE_EXTRA_CA_CERTS=${site.authority}`,
  ];
  writeFileSync(join(app.dataDir, 'tandem.env'), lines.join('\r\n'));
  await app.start();
  const urls = {
    loopback: site.engine.url,
    excepted: `https://${OUR_ADDRESS}:${site.port}`,
    tunnelled: `https://engine.example:${site.port}`,
    plain: 'http://engine.example',
  };
  const asked = {};
  for (const [id, url] of Object.entries(urls)) {
    await app.api('POST', '/v1/config/backends', { id, kind: 'generic', url, key: KEY });
    expect(await app.chat(`${id}/m`), id).toBe(200);
    asked[id] = [...new Set(site.asked.splice(0))].sort();
  }
  expect(asked).toEqual({
    loopback: [],
    excepted: [],
    tunnelled: [`CONNECT engine.example:${site.port}`],
    plain: ['GET http://engine.example/v1/models', 'POST http://engine.example/v1/chat/completions'],
  });
  expect((await site.tryUrl(`https://other.example:${site.port}`)).problem).toBe('certificate');
});

test('a proxy that refuses is named, without its password', async ({ app, site }) => {
  await app.start({ env: { HTTP_PROXY: `me:hunter2@${site.proxy}` } });
  for (const url of ['http://engine.example', `https://engine.example:${site.port}`]) {
    const { error } = await site.tryUrl(url);
    expect(error).toMatch(new RegExp(`through the proxy at ${site.proxy}.*407`));
    expect(error).not.toContain('hunter2');
  }
  await app.start({ env: { HTTPS_PROXY: '127.0.0.1:1' } });
  expect((await site.tryUrl('https://engine.example')).error).toContain('through the proxy at 127.0.0.1:1');
});

test('Test connection tells what is wrong with a certificate, and no variable switches the check off', async ({
  app,
  site,
}) => {
  const errorAt = async (port) => {
    const { problem, error } = await site.tryUrl(`https://${OUR_ADDRESS}:${port}`);
    return `${problem}: ${error}`;
  };
  await app.start({ env: { NODE_TLS_REJECT_UNAUTHORIZED: '0' } });
  expect(await errorAt(site.port)).toMatch(/^certificate: .*set NODE_EXTRA_CA_CERTS/);
  await app.start({ env: { NODE_EXTRA_CA_CERTS: site.authority } });
  expect(await errorAt(site.port)).toBe('null: null');
  expect(await errorAt(await site.serveTls('DNS:other.example'))).toMatch(/^certificate: .*does not match/);
  expect(await errorAt(await site.serveTls(`IP:${OUR_ADDRESS}`, -1))).toMatch(/^certificate: .*has expired\.$/);
});

test('a TLS connection outlasts the pause between two turns', async ({ app, site }) => {
  await app.start({ env: { NODE_EXTRA_CA_CERTS: site.authority } });
  const url = `https://${OUR_ADDRESS}:${site.port}`;
  await app.api('POST', '/v1/config/backends', { id: 'b', kind: 'generic', url, key: KEY });
  const sockets = [];
  // Like the clouds, it states no limit of its own.
  const headers = { connection: 'keep-alive', 'content-type': 'application/json' };
  site.engine.script = () => ({ headers, steps: [({ socket }) => void sockets.push(socket), '{"choices":[]}'] });
  expect(await app.chat('b/m')).toBe(200);
  await sleep(5000);
  expect(sockets.map(({ destroyed }) => destroyed)).toEqual([false]);
});
