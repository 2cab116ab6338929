import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { kindOf } from '../backends/kinds';
import { batchSchema, MAX_BATCH_MEBIBYTES } from '../collect/batch';
import { collectToken } from '../config/collect-token';
import { bearerOf, sameSecret } from './bearer';
import { readJson } from './errors';
import type { AdminEnv, Services } from './services';

/** Stands outside the admin rule: the collect token opens this route alone, and nothing else opens it. */
export function collectRoutes({ config, collector }: Pick<Services, 'config' | 'collector'>): Hono<AdminEnv> {
  const token = collectToken(config.startup);

  const withToken = (context: Context, next: () => Promise<void>) => {
    const bearer = bearerOf(context);
    if (bearer && sameSecret(bearer, token)) return next();
    const message = 'Send the collect token as a bearer: TANDEM_COLLECT_TOKEN, or the one in dash-collect.token.';
    throw new HTTPException(401, { message });
  };

  return new Hono<AdminEnv>().post('/v1/collect/:backend', withToken, async (context) => {
    const backend = config.snapshot.backends.find(({ id }) => id === context.req.param('backend'));
    if (!backend) throw new HTTPException(404, { message: `There is no backend "${context.req.param('backend')}".` });
    const { plugin, label } = kindOf(backend.kind);
    if (!plugin)
      throw new HTTPException(400, { message: `"${backend.id}" is of the kind ${label}, which has no plugin.` });

    const { data: batch, error } = batchSchema.safeParse(await readJson(context, MAX_BATCH_MEBIBYTES * 1024));
    if (batch) return context.json(collector.pushed(backend.id, plugin, batch));
    const [issue] = error.issues;
    throw new HTTPException(400, { message: `${issue?.path.join('.')}: ${issue?.message}` });
  });
}
