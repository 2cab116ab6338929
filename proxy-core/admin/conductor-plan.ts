import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { testRoute } from '../conductor/plan/route-trial';
import { routeTestSchema } from '../contract/plan';
import { LOCAL_CALLER } from '../relay/gate';
import { readJson } from './errors';
import type { AdminEnv, Services } from './services';

const SESSIONS_LISTED = 200;

/** The routes behind the Routing, Packages and Sessions screens. */
export function planRoutes({ conductor: { kit }, ledger, router, relay }: Services): Hono<AdminEnv> {
  return new Hono<AdminEnv>()
    .post('/v1/conductor/route', async (context) => {
      const { text, model, tools } = routeTestSchema.parse(await readJson(context));
      const target = router.resolve(model)?.target;
      if (!target) throw new HTTPException(404, { message: `No backend serves the model "${model}".` });
      return context.json(await testRoute(kit, relay.askAs(LOCAL_CALLER), target, text, tools));
    })
    .get('/v1/conductor/packages', async (context) => {
      const named = Object.values(kit.documents.router.view().value.classes).flatMap((one) => [
        ...one.core,
        ...one.optional,
      ]);
      return context.json({ data: await kit.packages.report(named) });
    })
    .get('/v1/conductor/sessions', async (context) =>
      context.json({ data: await ledger.read('journalSessions', SESSIONS_LISTED) }),
    )
    .get('/v1/conductor/texts', async (context) => {
      const key = context.req.query('session_key');
      if (!key) throw new HTTPException(422, { message: 'Name a session_key.' });
      const rows = await ledger.read('hiddenTexts', key);
      const data = rows.map(({ ts_ms, request_id, kind, acted, hidden_text }) => ({
        ts_ms,
        request_id,
        kind,
        sent: acted,
        text: hidden_text,
      }));
      context.header('content-disposition', 'attachment; filename="hidden-texts.json"');
      return context.json({ session_key: key, data });
    });
}
