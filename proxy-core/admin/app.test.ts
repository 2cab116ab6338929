import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readStartup } from '../config/startup';
import { openServices } from '../open-services';
import { PAGES } from '../testing/route-table';
import { tempFolder } from '../testing/test-proxy';
import { adminApp } from './app';
import { ALL_OPERATIONS } from './operations';

test('operations/ lists every route, so that each is in the reference and is tried against every caller', async () => {
  const dataDir = tempFolder();
  const services = await openServices(readStartup({ dataDir, usageLedger: 'off' }, {}), null, onTestFinished);
  const { routes } = adminApp(services, { dashboardDir: join(dataDir, 'screens'), ownerToken: '' });
  // What takes every method is middleware. A route that did so would escape the list.
  const middleware = ['ALL /*', 'ALL /v1/*', 'ALL /metrics'];
  expect(new Set(routes.map(({ method, path }) => `${method} ${path}`))).toEqual(
    new Set([...middleware, ...PAGES, ...ALL_OPERATIONS.map(({ route }) => route)]),
  );
});
