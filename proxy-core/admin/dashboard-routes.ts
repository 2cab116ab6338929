import { existsSync } from 'node:fs';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { CONTENT_SECURITY_POLICY } from '../contract/csp';
import type { AdminEnv } from './services';

const PREFIX = '/dashboard';

/** The window's own build, for a browser. The pages are public; the API behind them is not. */
export function dashboardRoutes(folder: string): Hono<AdminEnv> {
  const app = new Hono<AdminEnv>();
  app.on('GET', ['/', PREFIX], (c) => c.redirect(`${PREFIX}/`));
  if (!existsSync(folder))
    return app.get(`${PREFIX}/*`, (c) => c.text('The screens are not built: npm run build', 404));

  app.use(`${PREFIX}/*`, (c, next) => {
    c.header('content-security-policy', CONTENT_SECURITY_POLICY);
    c.header('x-frame-options', 'DENY');
    // Assets carry a hash of their content in their names.
    if (c.req.path.startsWith(`${PREFIX}/assets/`)) c.header('cache-control', 'max-age=31536000, immutable');
    return next();
  });
  return app.get(`${PREFIX}/*`, serveStatic({ root: folder, rewriteRequestPath: (path) => path.slice(PREFIX.length) }));
}
