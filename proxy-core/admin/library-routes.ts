import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { layaQuestionSchema } from '../contract/laya';
import type { LibraryView } from '../contract/library';
import { Refusal } from '../protocols/failure';
import { LOCAL_CALLER } from '../relay/gate';
import { readJson } from './errors';
import type { AdminEnv, Services } from './services';

/** The library and the decider as their screens see them. Models use the routes of `relay/session-door.ts`. */
export function libraryRoutes({ conductor, relay }: Pick<Services, 'conductor' | 'relay'>): Hono<AdminEnv> {
  const { library, decider } = conductor;
  return new Hono<AdminEnv>()
    .get('/v1/conductor/library', async (context) => {
      const view = await library.view();
      const query = context.req.query('q')?.trim();
      const data = query ? (await library.search(query, view.data.length)).map(({ item }) => item) : view.data;
      return context.json<LibraryView, 200>({ ...view, data });
    })
    .get('/v1/conductor/decider', async (context) => context.json(await decider.health()))
    .post('/v1/conductor/decider/ask', async (context) => {
      const asked = layaQuestionSchema.parse(await readJson(context));
      try {
        return context.json(await decider.answer(asked, relay.askAs(LOCAL_CALLER), context.req.raw.signal));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        throw new HTTPException(error.failure.status as ContentfulStatusCode, { message: error.message });
      }
    });
}
