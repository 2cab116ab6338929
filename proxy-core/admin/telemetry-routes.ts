import { Hono } from 'hono';
import type { AdminEnv, Services } from './services';

export function telemetryRoutes(services: Services): Hono<AdminEnv> {
  return new Hono<AdminEnv>()
    .get('/v1/dashboard/parallel', async (c) => c.json(await services.telemetry.parallel()))
    .get('/metrics', async (c) => {
      const { metricsPage } = await import('../telemetry/prometheus');
      const { type, text } = await metricsPage(services);
      return c.body(text, 200, { 'content-type': type });
    });
}
