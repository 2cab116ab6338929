import { Hono } from 'hono';
import { apiError } from '../admin/errors';
import type { AdminEnv } from '../admin/services';
import { Api } from './api';

/** Serves a command from the admin API's own routes while no proxy is running. */
export function inProcessApi(origin: string, routes: Hono<AdminEnv>): Api {
  const app = new Hono<AdminEnv>()
    .use((context, next) => {
      context.set('actor', 'local');
      return next();
    })
    .route('/', routes)
    .onError(apiError);
  return new Api(origin, async (path, { method, json }) => {
    const response = await app.request(path, { method, body: JSON.stringify(json) });
    return { status: response.status, body: await response.json() };
  });
}
