import { Hono } from 'hono';
import { collectToken } from '../config/collect-token';
import { recordLaunch, registerEngine } from '../config/launch-edits';
import { readJson } from './errors';
import type { AdminEnv, Services } from './services';

/** What `tandem-dash launch` asks of the data folder's owner. */
export function launchRoutes({ config }: Pick<Services, 'config'>): Hono<AdminEnv> {
  return new Hono<AdminEnv>()
    .post('/v1/config/collect-token', (c) => c.json({ token: collectToken(config.startup) }))
    .get('/v1/config/launches', (c) =>
      c.json({ data: [...config.records.launch].map(([backend, launch]) => ({ backend, ...launch })) }),
    )
    .post('/v1/config/launches', async (c) =>
      c.json({ id: await registerEngine(config, { actor: c.get('actor') }, await readJson(c)) }),
    )
    .put('/v1/config/launches/:id', async (c) => {
      recordLaunch(config, { actor: c.get('actor') }, c.req.param('id'), await readJson(c));
      return c.json(config.records.launch.get(c.req.param('id')));
    });
}
