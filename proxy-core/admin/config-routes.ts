import { type Context, Hono } from 'hono';
import { z } from 'zod';
import { connectionToTry, createBackend, deleteBackend, setModel, updateBackend } from '../config/backend-edits';
import { ONLY } from '../config/records';
import { replaceRules } from '../config/rule-edits';
import { updateSettings } from '../config/settings-edits';
import type { Editor } from '../config/store';
import { createUser, deleteUser, updateUser } from '../config/user-edits';
import {
  backendView,
  backendViews,
  type ConfigServices,
  keptConfigJson,
  ruleViews,
  settingsView,
  userView,
  userViews,
} from './config-views';
import { readJson } from './errors';
import type { AdminEnv } from './services';

const editSchema = z.looseObject({ base_version: z.int().nullish() });
export const deleteQuerySchema = z.object({ base_version: z.coerce.number().int().optional() });
export const auditQuerySchema = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  cursor: z.coerce.number().int().positive().optional(),
});

export function configRoutes(services: ConfigServices): Hono<AdminEnv> {
  const { config, fleet } = services;
  const app = new Hono<AdminEnv>();

  const configJson = keptConfigJson(services);
  app.get('/v1/config', (c) => c.body(configJson(), 200, { 'content-type': 'application/json' }));
  app.post('/v1/config/test', async (c) => c.json(await fleet.probe(connectionToTry(config, await readJson(c)))));

  /** Waits for discovery, so that the models of a backend route as soon as its save is answered. */
  const savedBackend = (id: string) => fleet.settled().then(() => backendView(services, id));
  app.get('/v1/config/backends', (c) => c.json({ data: backendViews(services) }));
  app.post('/v1/config/backends', async (c) => {
    const { editor, fields } = await readEdit(c);
    return c.json(await savedBackend(await createBackend(config, editor, fields)), 201);
  });
  app.get('/v1/config/backends/:id', (c) => c.json(backendView(services, c.req.param('id'))));
  app.patch('/v1/config/backends/:id', async (c) => {
    const { editor, fields } = await readEdit(c);
    await updateBackend(config, editor, c.req.param('id'), fields);
    return c.json(await savedBackend(c.req.param('id')));
  });
  app.delete('/v1/config/backends/:id', (c) => {
    deleteBackend(config, deleter(c), c.req.param('id'));
    return c.body(null, 204);
  });
  app.post('/v1/config/backends/:id/test', async (c) => {
    const { id, key_locked } = backendView(services, c.req.param('id'));
    if (key_locked) await config.unlock();
    return c.json(await fleet.refresh(id));
  });

  // A model id may hold slashes, encoded or not.
  app.put('/v1/config/backends/:id/models/:model{.+}', async (c) => {
    const { editor, fields } = await readEdit(c);
    setModel(config, editor, c.req.param('id'), c.req.param('model'), fields);
    return c.json(backendView(services, c.req.param('id')));
  });
  app.delete('/v1/config/backends/:id/models/:model{.+}', (c) => {
    setModel(config, deleter(c), c.req.param('id'), c.req.param('model'), null);
    return c.body(null, 204);
  });

  const rules = () => ({ data: ruleViews(config), version: config.versionOf('rules', ONLY) });
  app.get('/v1/config/rules', (c) => c.json(rules()));
  app.put('/v1/config/rules', async (c) => {
    const { editor, fields } = await readEdit(c);
    replaceRules(config, editor, fields);
    return c.json(rules());
  });

  app.get('/v1/config/users', (c) => c.json({ data: userViews(config) }));
  app.post('/v1/config/users', async (c) => {
    const { editor, fields } = await readEdit(c);
    const { id, key } = createUser(config, editor, fields);
    return c.json({ ...userView(config, id), key }, 201);
  });
  app.get('/v1/config/users/:id', (c) => c.json(userView(config, c.req.param('id'))));
  app.patch('/v1/config/users/:id', async (c) => {
    const { editor, fields } = await readEdit(c);
    updateUser(config, editor, c.req.param('id'), fields);
    return c.json(userView(config, c.req.param('id')));
  });
  app.delete('/v1/config/users/:id', (c) => {
    deleteUser(config, deleter(c), c.req.param('id'));
    return c.body(null, 204);
  });

  app.get('/v1/config/settings', (c) => c.json(settingsView(config)));
  app.patch('/v1/config/settings', async (c) => {
    const { editor, fields } = await readEdit(c);
    updateSettings(config, editor, fields);
    return c.json(settingsView(config));
  });

  app.get('/v1/config/audit', (c) => {
    const { limit, cursor } = auditQuerySchema.parse(c.req.query());
    const rows = config.audit(limit + 1, cursor);
    const data = rows.slice(0, limit);
    return c.json({ data, next: rows.length > limit ? String(data.at(-1)?.id) : null });
  });

  return app;
}

async function readEdit(context: Context<AdminEnv>): Promise<{ editor: Editor; fields: object }> {
  const { base_version, ...fields } = editSchema.parse(await readJson(context));
  return { editor: { actor: context.get('actor'), baseVersion: base_version ?? undefined }, fields };
}

function deleter(context: Context<AdminEnv>): Editor {
  return { actor: context.get('actor'), baseVersion: deleteQuerySchema.parse(context.req.query()).base_version };
}
