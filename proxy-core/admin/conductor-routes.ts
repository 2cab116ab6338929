import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { GUARDS } from '../conductor/all-guards';
import { compareRow, withPromotion } from '../conductor/compare';
import { needsCalibration, promotedOn } from '../conductor/switches';
import { type CompareView, type ConductorOverview, compareQuerySchema, PROMOTION } from '../contract/conductor';
import { labelSchema } from '../contract/journal';
import { journalQuerySchema } from '../contract/journal-reports';
import { DAY_MS } from '../ledger/calendar';
import { documentRoutes, saveDocument } from './conductor-documents';
import { planRoutes } from './conductor-plan';
import { readJson } from './errors';
import type { AdminEnv, Services } from './services';

const PROMOTION_PATH = '/v1/conductor/promotions/:backend/:guard';

export function conductorRoutes(services: Services): Hono<AdminEnv> {
  const { conductor, ledger, events } = services;
  const { monitor } = conductor.documents;

  async function compare(query: unknown): Promise<CompareView> {
    const since_ms = Date.now() - compareQuerySchema.parse(query).days * DAY_MS;
    const tallies = await ledger.read('verdictTallies', since_ms);
    const settings = monitor.view().value;
    return {
      since_ms,
      data: tallies.map((tally) => compareRow(tally, settings)),
      confusion: await ledger.read('confusion', since_ms),
    };
  }

  async function decision(id: string) {
    const row = await ledger.read('journalRow', Number(id));
    if (!row) throw new HTTPException(404, { message: `The journal has no row ${id}.` });
    return row;
  }

  return new Hono<AdminEnv>()
    .route('/', documentRoutes(services))
    .route('/', planRoutes(services))
    .get('/v1/conductor', async (context) =>
      context.json<ConductorOverview, 200>({
        enabled: conductor.enabled,
        guards: GUARDS.map((guard) => {
          const { id, title, task, group, ships } = guard;
          return { id, title, task, group, ships, needs_calibration: needsCalibration(guard) };
        }),
        problems: Object.values(conductor.documents).flatMap((document) => document.view().problem ?? []),
        ...(await ledger.read('journalTotals', Date.now() - DAY_MS)),
      }),
    )
    .get('/v1/conductor/journal', async (context) => {
      const page = await ledger.readJson('journal', journalQuerySchema.parse(context.req.query()));
      return context.body(page, 200, { 'content-type': 'application/json' });
    })
    .get('/v1/conductor/decisions/:id', async (context) => context.json(await decision(context.req.param('id'))))
    .post('/v1/conductor/decisions/:id/label', async (context) => {
      const change = labelSchema.parse(await readJson(context));
      const { id } = await decision(context.req.param('id'));
      await ledger.write('labelJournal', { id, ...change, now_ms: Date.now() });
      events.changed('journal');
      return context.json(await decision(String(id)));
    })
    .delete('/v1/conductor/texts', async (context) => {
      const erased = await ledger.write('eraseJournalTexts', null);
      await ledger.emptyLog();
      events.changed('journal');
      return context.json({ erased });
    })
    .get('/v1/conductor/compare', async (context) => context.json(await compare(context.req.query())))
    .put(PROMOTION_PATH, async (context) => {
      const { backend, guard } = context.req.param();
      const { data } = await compare(context.req.query());
      const rows = data.filter((row) => row.backend === backend && row.guard === guard && row.mode === 'shadow');
      const row = rows.find(({ promotable }) => promotable) ?? rows[0];
      if (row?.promoted) return context.json(monitor.view());
      const labels = `${row?.right ?? 0} of ${row?.labelled ?? 0} labels right`;
      if (!row?.promotable) {
        const needed = `a precision of ${PROMOTION.precision} over ${PROMOTION.labels} labelled shadow verdicts`;
        throw new HTTPException(409, { message: `Promotion needs ${needed}; ${guard} on ${backend} has ${labels}.` });
      }
      const promoted = withPromotion(monitor.view().value, backend, guard, true);
      const note = `Promoted ${guard} on ${backend}, with ${labels}`;
      return context.json(saveDocument(services, 'monitor', promoted, { note }, context.var.actor));
    })
    .delete(PROMOTION_PATH, (context) => {
      const { backend, guard } = context.req.param();
      const { value } = monitor.view();
      if (!promotedOn(value, backend).includes(guard)) {
        throw new HTTPException(404, { message: `${guard} is not promoted on ${backend}.` });
      }
      const note = `Undid the promotion of ${guard} on ${backend}`;
      const undone = withPromotion(value, backend, guard, false);
      return context.json(saveDocument(services, 'monitor', undone, { note }, context.var.actor));
    });
}
