import { Hono } from 'hono';
import type { DoctorReport } from '../contract/doctor';
import { checkOpenPort } from '../doctor/port';
import { mayTouchFiles } from './connect-routes';
import { connectTarget } from './connect-target';
import type { AdminEnv, Services } from './services';

/** A POST, because it calls every backend and may open the keychain. */
export function doctorRoutes(services: Services): Hono<AdminEnv> {
  const { config, fleet, ledger, status } = services;
  return new Hono<AdminEnv>().post('/v1/doctor', async (context) => {
    const [{ examine }, { checkAgents }] = await Promise.all([import('../doctor/examine'), import('../doctor/agents')]);
    const report = await examine({ config, fleet, startup: config.startup, ledger: await ledger.health() });
    const proxy = {
      target: (model: string) => connectTarget(services, status().base_url, model),
      users: config.snapshot.users,
    };
    return context.json<DoctorReport, 200>({
      port: checkOpenPort(status(), config),
      ...report,
      ...(mayTouchFiles(context) && { agents: await checkAgents(process.env, proxy) }),
    });
  });
}
