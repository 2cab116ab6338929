import { expect, test } from 'vitest';
import { ENDPOINT_FACTS } from '../protocols/endpoints';
import { ROUTES } from '../testing/route-table';
import { servedRoutes } from '../testing/served-routes';

test('the route table lists every route, so that each is tried against every caller', async () => {
  const routes = await servedRoutes();
  const served = routes.filter((route) => !route.startsWith('ALL '));
  const { model, library, ...others } = ROUTES;
  expect(Object.values(others).flat().sort()).toEqual(served.sort());
  expect(model).toEqual(expect.arrayContaining(Object.values(ENDPOINT_FACTS).map(({ path }) => `POST ${path}`)));
  // What takes every method is middleware. A route that did so would escape the table.
  expect(routes.filter((route) => route.startsWith('ALL '))).toEqual(['ALL /*', 'ALL /v1/*', 'ALL /metrics']);
});
