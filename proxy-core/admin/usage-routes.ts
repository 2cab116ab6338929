import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import type { PriceList } from '../contract/price';
import { EXPORT_FORMATS } from '../contract/usage';
import { usageFilterSchema } from '../contract/usage-filter';
import type { ExportQuery } from '../ledger/export';
import type { Ledger } from '../ledger/ledger';
import type { AdminEnv, Services } from './services';

const LARGEST_PAGE = 10_000;
const CONTENT_TYPES = { csv: 'text/csv; charset=utf-8', json: 'application/json' };

export const pageSchema = usageFilterSchema.safeExtend({
  limit: z.coerce.number().int().min(1).default(100),
  cursor: z
    .string()
    .regex(/^\d{1,15}_\d{1,15}$/, 'Pass the "next" of the page before')
    .optional(),
});
export const exportSchema = usageFilterSchema.safeExtend({ format: z.enum(EXPORT_FORMATS).default('csv') });

export function usageRoutes({ ledger }: Pick<Services, 'ledger'>): Hono<AdminEnv> {
  const app = new Hono<AdminEnv>();

  for (const name of ['totals', 'series', 'breakdown', 'speeds', 'heatmap'] as const) {
    app.get(`/v1/usage/${name}`, async (c) => json(c, await ledger.readJson(name, queryOf(c, usageFilterSchema))));
  }
  app.get('/v1/usage/facets', async (c) => json(c, await ledger.readJson('facets', undefined)));
  app.get('/v1/usage/storage', async (c) => c.json(await ledger.health()));

  app.get('/v1/usage/requests', async (c) => {
    const query = queryOf(c, pageSchema);
    return json(c, await ledger.readJson('requests', { ...query, limit: Math.min(query.limit, LARGEST_PAGE) }));
  });

  app.get('/v1/usage/requests/:id', async (c) => {
    const row = await ledger.read('request', c.req.param('id'));
    if (row) return c.json(row);
    throw new HTTPException(404, { message: 'No ended request has this id. It may be older than the ledger keeps.' });
  });

  app.get('/v1/usage/export', async (c) => {
    const query = queryOf(c, exportSchema);
    return c.body(await exportStream(ledger, query), 200, {
      'content-type': CONTENT_TYPES[query.format],
      'content-disposition': `attachment; filename="tandem-dash-requests.${query.format}"`,
    });
  });

  app.get('/v1/config/prices/seed', async (c) => {
    const { default: prices } = await import('../../resources/prices.json');
    return c.json(prices as PriceList);
  });

  return app;
}

/** An empty parameter, as a form or a script sends for "any", counts as absent. */
function queryOf<Query>(c: Context, schema: z.ZodType<Query>): Query & { now_ms: number } {
  const given = Object.entries(c.req.query()).filter(([, value]) => value !== '');
  return { ...schema.parse(Object.fromEntries(given)), now_ms: Date.now() };
}

function json(c: Context, text: string): Response {
  return c.body(text, 200, { 'content-type': CONTENT_TYPES.json });
}

/** Reads on only as the client does. The first chunk comes beforehand, so that its failure is still an error status. */
async function exportStream(ledger: Ledger, query: ExportQuery): Promise<ReadableStream<Uint8Array>> {
  let chunk = await ledger.read('exportChunk', query);
  return new ReadableStream({
    start: (controller) => controller.enqueue(chunk.bytes),
    async pull(controller) {
      if (chunk.next === null) return controller.close();
      chunk = await ledger.read('exportChunk', { ...query, cursor: chunk.next });
      controller.enqueue(chunk.bytes);
    },
  });
}
