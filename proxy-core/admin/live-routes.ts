import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { streamSSE } from 'hono/streaming';
import type { AdminEnv, Services } from './services';

// Keeps a reverse proxy from closing a quiet event stream.
const KEEP_ALIVE_MS = 25_000;

/** What is happening now: status, running requests, budgets, and the events that say when to look again. */
export function liveRoutes({ status, events, running, budgets }: Services): Hono<AdminEnv> {
  return new Hono<AdminEnv>()
    .get('/v1/status', (c) => c.json(status()))
    .get('/v1/usage/running', (c) => c.json({ data: running.list() }))
    .delete('/v1/usage/running/:id', (c) => {
      if (!running.cancel(c.req.param('id'))) throw new HTTPException(404, { message: 'That request has ended.' });
      return c.body(null, 204);
    })
    .get('/v1/usage/budgets', async (c) => {
      await budgets.loaded();
      return c.json({ data: budgets.statuses() });
    })
    .get('/v1/events', (c) => {
      c.header('x-accel-buffering', 'no');
      return streamSSE(c, async (stream) => {
        const left = new Promise<void>((resolve) => stream.onAbort(resolve));
        const unsubscribe = events.subscribe((event) => void stream.writeSSE({ data: JSON.stringify(event) }));
        const keepAlive = setInterval(() => stream.write(':\n\n'), KEEP_ALIVE_MS).unref();
        await stream.write(': open\n\n');
        await left;
        clearInterval(keepAlive);
        unsubscribe();
      });
    });
}
