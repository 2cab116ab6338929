import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { adminApp } from '../admin/app';
import { readStartup } from '../config/startup';
import { openServices } from '../open-services';
import { startTestProxy, tempFolder } from './test-proxy';

/** Each route of the admin app as `METHOD /path`. Middleware has the method `ALL`. */
export async function servedRoutes(): Promise<string[]> {
  const dataDir = tempFolder();
  const startup = readStartup({ dataDir, usageLedger: 'off' }, {});
  const services = await openServices(startup, null, (close) => onTestFinished(async () => void (await close())));
  const { status } = (await startTestProxy()).core;
  const { routes } = adminApp({ ...services, status }, { dashboardDir: join(dataDir, 'screens'), ownerToken: '' });
  return [...new Set(routes.map(({ method, path }) => `${method} ${path}`))];
}
