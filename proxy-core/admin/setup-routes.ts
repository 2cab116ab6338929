import { Hono } from 'hono';
import { z } from 'zod';
import { detectEngines } from '../backends/detect';
import type { TestMessageResult } from '../contract/fleet';
import { ChatDecoder } from '../protocols/chat/decode';
import { parseObject } from '../protocols/json';
import { LOCAL_CALLER } from '../relay/gate';
import { readJson } from './errors';
import type { AdminEnv, Services } from './services';

export const modelSchema = z.object({ model: z.string().min(1) });
const TEST_PROMPT = 'Greet me in one short sentence.';
const TEST_TOKENS = 256;

/** Finding engines, and trying a model id before any client does. */
export function setupRoutes({ config, fleet, router, relay }: Services): Hono<AdminEnv> {
  return new Hono<AdminEnv>()
    .post('/v1/config/detect', async (c) => c.json({ data: await detectEngines(fleet, config.snapshot.backends) }))
    .get('/v1/config/route', (c) => c.json(router.explain(modelSchema.parse(c.req.query()).model)))
    .post('/v1/config/test-message', async (c) => {
      const { model } = modelSchema.parse(await readJson(c));
      const target = router.resolve(model)?.target;
      const brevity = target && {
        [target.kind.dialect.maxTokensField]: TEST_TOKENS,
        ...target.kind.dialect.effortFields({ effort: 'off', model: target.model, hasTools: false }),
      };
      const request = { model, messages: [{ role: 'user', content: TEST_PROMPT }], ...brevity };
      const { row, text } = await relay.askAs(LOCAL_CALLER)('dashboard', request, c.req.raw.signal);
      const events = new ChatDecoder().whole(parseObject(text) ?? {});
      return c.json<TestMessageResult>({
        ok: row.error_type === null,
        text: events.map((event) => (event.type === 'text' ? event.text : '')).join(''),
        error: row.error_message,
        total_ms: row.total_ms,
      });
    });
}
