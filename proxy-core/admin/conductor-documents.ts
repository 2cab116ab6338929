import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { DocumentConflict } from '../conductor/files/document';
import { type Change, changeSchema, type DocumentName, type DocumentView } from '../contract/conductor';
import { readJson } from './errors';
import type { AdminEnv, Services } from './services';

const PATH = '/v1/conductor/documents/:name';
const saveSchema = changeSchema.extend({ value: z.looseObject({}) });
const restoreSchema = changeSchema.partial().extend({ version: z.int() });

/** Reads, saves and restores the conductor's settings. */
export function documentRoutes(services: Services): Hono<AdminEnv> {
  const { documents } = services.conductor;

  function known(name: string): DocumentName {
    if (Object.hasOwn(documents, name)) return name as DocumentName;
    const names = Object.keys(documents).join(', ');
    throw new HTTPException(404, { message: `There is no document "${name}". The documents are ${names}.` });
  }

  return new Hono<AdminEnv>()
    .get(PATH, (context) => context.json(documents[known(context.req.param('name'))].view()))
    .put(PATH, async (context) => {
      const name = known(context.req.param('name'));
      const { value, ...change } = saveSchema.parse(await readJson(context));
      return context.json(saveDocument(services, name, value, change, context.var.actor));
    })
    .get(`${PATH}/versions`, (context) =>
      context.json({ data: documents[known(context.req.param('name'))].versions() }),
    )
    .post(`${PATH}/restore`, async (context) => {
      const name = known(context.req.param('name'));
      const {
        version,
        base_version,
        note = `Restored version ${version}`,
      } = restoreSchema.parse(await readJson(context));
      const restored = documents[name].versions().find((kept) => kept.version === version);
      if (!restored) throw new HTTPException(404, { message: `The ${name} document has no version ${version}.` });
      return context.json(saveDocument(services, name, restored.value, { note, base_version }, context.var.actor));
    });
}

export function saveDocument(
  { conductor, events }: Services,
  name: DocumentName,
  value: unknown,
  change: Change,
  actor: string,
): DocumentView<unknown> {
  try {
    const saved = conductor.documents[name].save(value, change, actor);
    events.changed('conductor');
    return saved;
  } catch (error) {
    throw error instanceof DocumentConflict ? new HTTPException(409, { message: error.message }) : error;
  }
}
