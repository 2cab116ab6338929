import type { IncomingMessage, ServerResponse } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { adminRule } from './admin-rule';
import { backupRoutes } from './backup-routes';
import { collectRoutes } from './collect-routes';
import { conductorRoutes } from './conductor-routes';
import { configRoutes } from './config-routes';
import { connectRoutes } from './connect-routes';
import { dashboardRoutes } from './dashboard-routes';
import { doctorRoutes } from './doctor-routes';
import { apiError } from './errors';
import { launchRoutes } from './launch-routes';
import { libraryRoutes } from './library-routes';
import { liveRoutes } from './live-routes';
import { memoryRoutes } from './memory-routes';
import type { AdminEnv, Services } from './services';
import { setupRoutes } from './setup-routes';
import { telemetryRoutes } from './telemetry-routes';
import { usageRoutes } from './usage-routes';

export interface AdminOptions {
  dashboardDir: string;
  ownerToken: string;
}

/** Everything that is served besides the model routes. What stands above the admin rule is open to any caller. */
export function adminApp(services: Services, { dashboardDir, ownerToken }: AdminOptions): Hono<AdminEnv> {
  return new Hono<AdminEnv>()
    .use((c, next) => {
      c.header('cache-control', 'no-store');
      c.header('x-content-type-options', 'nosniff');
      return next();
    })
    .get('/health', (c) => {
      const { status, version, instance, dropped_rows, damaged_databases } = services.status();
      return c.json({ status, version, instance, dropped_rows, damaged_databases });
    })
    .route('/', dashboardRoutes(dashboardDir))
    .route('/', collectRoutes(services))
    .route('/', adminRule({ config: services.config, ownerToken }))
    .route('/', liveRoutes(services))
    .route('/', setupRoutes(services))
    .route('/', usageRoutes(services))
    .route('/', telemetryRoutes(services))
    .route('/', configRoutes(services))
    .route('/', launchRoutes(services))
    .route('/', connectRoutes(services))
    .route('/', doctorRoutes(services))
    .route('/', backupRoutes(services))
    .route('/', conductorRoutes(services))
    .route('/', memoryRoutes(services))
    .route('/', libraryRoutes(services))
    .notFound((c) => {
      const message = `There is no ${c.req.method} ${c.req.path}. OpenAI clients take a base URL that ends in /v1, and Anthropic clients one without it.`;
      return apiError(new HTTPException(404, { message }), c);
    })
    .onError(apiError);
}

export function serveOverHttp(app: Hono<AdminEnv>) {
  return (request: IncomingMessage, response: ServerResponse, local: boolean): Promise<void> => {
    const caller = { via: local ? 'local' : 'remote', address: request.socket.remoteAddress ?? '' } as const;
    const listener = getRequestListener((fetched) => app.fetch(fetched, { caller }), { overrideGlobalObjects: false });
    return listener(request, response);
  };
}
