import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { NoteRefused } from '../conductor/memory/note-refused';
import { OWNER_ID } from '../conductor/memory/owner';
import type { Shelf } from '../conductor/memory/shelf';
import { type Note, type NotesView, noteFieldsOf, noteFieldsSchema } from '../contract/memory';
import { readJson } from './errors';
import type { AdminEnv, Services } from './services';

const NOTES = '/v1/conductor/memory/:owner/notes';
const NOTE = `${NOTES}/:id`;

const patchSchema = z.looseObject({ base_revision: z.string().optional() });

export function memoryRoutes({ conductor }: Pick<Services, 'conductor'>): Hono<AdminEnv> {
  function shelfOf(context: Context): Promise<Shelf> {
    if (!conductor.enabled)
      throw new HTTPException(409, { message: 'The app was started without a conductor folder.' });
    const owner = context.req.param('owner') ?? '';
    if (OWNER_ID.test(owner)) return conductor.memory.shelf(owner);
    throw new HTTPException(404, { message: `"${owner}" owns no notes. GET /v1/conductor/memory lists the owners.` });
  }

  return new Hono<AdminEnv>()
    .get('/v1/conductor/memory', async (context) => context.json(await conductor.memory.overview()))
    .get(NOTES, async (context) => {
      const shelf = await shelfOf(context);
      const { notes, problems } = shelf.read();
      return context.json<NotesView, 200>({ folder: shelf.folder, data: notes, problems });
    })
    .post(NOTES, async (context) => {
      const shelf = await shelfOf(context);
      const fields = noteFieldsSchema.parse(await readJson(context));
      try {
        const id = shelf.add({ ...fields, author: 'person', replaces: '', archive_reason: '' });
        return context.json(noteOf(shelf, id), 201);
      } catch (error) {
        throw error instanceof NoteRefused ? new HTTPException(409, { message: `${error.message}.` }) : error;
      }
    })
    .patch(NOTE, async (context) => {
      const shelf = await shelfOf(context);
      const { base_revision, ...changes } = patchSchema.parse(await readJson(context));
      const note = noteOf(shelf, context.req.param('id'));
      if (base_revision !== undefined && base_revision !== note.revision) {
        throw new HTTPException(409, { message: 'The note changed meanwhile. Read it again first.' });
      }
      const fields = noteFieldsSchema.parse({ ...noteFieldsOf(note), ...changes });
      // Accepting a note, or accepting it again, settles what a model proposed for it.
      const settles = changes.status === 'accepted';
      const replaced = settles && shelf.active().find(({ id }) => id === note.replaces);
      shelf.change(note, settles ? { ...fields, replaces: '', archive_reason: '' } : fields);
      if (replaced) shelf.change(replaced, { status: 'archived', archive_reason: `Replaced by ${note.id}.` });
      return context.json(noteOf(shelf, note.id));
    })
    .delete(NOTE, async (context) => {
      const shelf = await shelfOf(context);
      shelf.remove(noteOf(shelf, context.req.param('id')));
      return context.body(null, 204);
    });
}

function noteOf(shelf: Shelf, id: string): Note {
  const note = shelf.read().notes.find((note) => note.id === id);
  if (!note) throw new HTTPException(404, { message: `There is no note "${id}".` });
  return note;
}
