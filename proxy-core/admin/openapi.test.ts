import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { servedRoutes } from '../testing/served-routes';
import { startTestProxy } from '../testing/test-proxy';
import { OPERATIONS, openApiDocument } from './openapi';

const operations = Object.values(OPERATIONS).flatMap(Object.entries);

test('admin/operations describes every route and no other, and each plain GET answers as described', async () => {
  const proxy = await startTestProxy();
  const served = await servedRoutes();
  const pageOrMiddleware = /^ALL |\*$|^GET \/(dashboard)?$/;
  const routes = new Set(served.filter((route) => !pageOrMiddleware.test(route)));
  expect(operations.map(([route]) => route).sort()).toEqual([...routes].sort());

  for (const [route, { query, mediaType = 'application/json' }] of operations) {
    if (!/^GET [^:]+$/.test(route)) continue;
    const response = await fetch(proxy.url + route.slice('GET '.length));
    await response.body.cancel();
    const lacksParameter = query?.safeParse({}).success === false;
    expect(response.status, route).toBe(lacksParameter ? 422 : 200);
    if (response.ok) expect(response.headers.get('content-type'), route).toContain(mediaType);
  }
});

test('each type that an answer names is in the contract', () => {
  const contract = readdirSync('proxy-core/contract').map((file) =>
    readFileSync(`proxy-core/contract/${file}`, 'utf8'),
  );
  const declared = ['Pick', ...contract.join('\n').match(/(?<=^export (interface|type) )\w+/gm)];
  const named = operations.flatMap(([, { answer }]) => answer?.match(/\b[A-Z]\w+/g) ?? []);
  expect(named.filter((name) => !declared.includes(name))).toEqual([]);
});

test('docs/reference/openapi.json is current', () => {
  expect(JSON.parse(readFileSync('docs/reference/openapi.json', 'utf8')), 'Run `npm run docs`').toEqual(
    openApiDocument(),
  );
});
