import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { notFound } from '../config/errors';
import { createUser, deleteUser } from '../config/user-edits';
import { CLIENTS } from '../connect/clients';
import type { Site } from '../connect/connect';
import { ConnectError, StalePreviewError } from '../connect/connect-error';
import { CLIENT_IDS, type ConnectView, connectRequestSchema, undoRequestSchema } from '../contract/connect';
import { connectAddress, connectTarget } from './connect-target';
import { apiError, readJson } from './errors';
import type { AdminEnv, Services } from './services';

/** The admin password opens the proxy's settings, and not the home folder of whoever runs it. */
export const mayTouchFiles = (context: Context<AdminEnv>): boolean => context.env.caller.via !== 'remote';

export function connectRoutes(services: Services): Hono<AdminEnv> {
  const { config, router, fleet, status } = services;
  const app = new Hono<AdminEnv>();

  function siteOf(context: Context<AdminEnv>): Site {
    const editor = { actor: context.get('actor') };
    return {
      env: process.env,
      keys: {
        create: async (label) => createUser(config, editor, { label }),
        exists: async (id) => config.snapshot.users.some((user) => user.id === id),
        revoke: async (id) => deleteUser(config, editor, id),
      },
    };
  }

  function clientOf(context: Context<AdminEnv>) {
    // A real agent would be left pointing at a port and a key that end with the demo.
    if (status().demo) throw new HTTPException(403, { message: 'The demo leaves your agents’ settings alone.' });
    if (!mayTouchFiles(context)) {
      const message = 'Agents are connected on their own machine. Run `tandem-dash connect` there.';
      throw new HTTPException(403, { message });
    }
    const name = context.req.param('client');
    return CLIENTS[z.enum(CLIENT_IDS).safeParse(name).data ?? notFound(`client "${name}"`)];
  }

  app.get('/v1/connect', async (context) => {
    const [{ statusOf }] = await Promise.all([import('../connect/status'), fleet.settled()]);
    const clients = mayTouchFiles(context)
      ? await Promise.all(Object.values(CLIENTS).map((client) => statusOf(client, process.env)))
      : null;
    const models = router.listing().map(({ id, contextLength }) => ({ id, context_length: contextLength }));
    return context.json<ConnectView>({ ...connectAddress(status().base_url, config.snapshot.access), models, clients });
  });

  app.get('/v1/connect/target', async (context) => {
    const { model } = connectRequestSchema.pick({ model: true }).parse(context.req.query());
    return context.json(await connectTarget(services, status().base_url, model));
  });

  app.post('/v1/connect/:client', async (context) => {
    const client = clientOf(context);
    const request = connectRequestSchema.parse(await readJson(context));
    const { connect } = await import('../connect/connect');
    return context.json(
      await connect(client, request, await connectTarget(services, status().base_url, request.model), siteOf(context)),
    );
  });

  app.post('/v1/connect/:client/undo', async (context) => {
    const client = clientOf(context);
    const request = undoRequestSchema.parse(await readJson(context));
    const { undo } = await import('../connect/connect');
    return context.json(await undo(client, request, siteOf(context)));
  });

  return app.onError((error, context) => {
    if (!(error instanceof ConnectError)) return apiError(error, context);
    const status = error instanceof StalePreviewError ? 409 : 422;
    return apiError(new HTTPException(status, { message: error.message }), context);
  });
}
