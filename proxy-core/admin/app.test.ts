import { expect, test, vi } from 'vitest';
import { ENDPOINT_FACTS } from '../protocols/endpoints';
import { ROUTES } from '../testing/route-table';
import { startTestProxy } from '../testing/test-proxy';
import { adminApp } from './app';

vi.mock('./app', { spy: true });

test('the route table lists every route, so that each is tried against every caller', async () => {
  await startTestProxy();
  const { routes } = adminApp.mock.results[0].value;
  const served = new Set(
    routes.filter(({ method }) => method !== 'ALL').map(({ method, path }) => `${method} ${path}`),
  );
  const { model, library, ...others } = ROUTES;
  expect(Object.values(others).flat().sort()).toEqual([...served].sort());
  expect(model).toEqual(expect.arrayContaining(Object.values(ENDPOINT_FACTS).map(({ path }) => `POST ${path}`)));
  // What takes every method is middleware. A route that did so would escape the table.
  const forEveryMethod = new Set(routes.filter(({ method }) => method === 'ALL').map(({ path }) => path));
  expect([...forEveryMethod]).toEqual(['/*', '/v1/*', '/metrics']);
});
