import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { readJson } from './errors';
import type { AdminEnv, Services } from './services';

export const restoreSchema = z.strictObject({ name: z.string() });

/** Each route answers with the backups as they then are. */
export function backupRoutes({ recovery }: Pick<Services, 'recovery'>): Hono<AdminEnv> {
  const { databases } = recovery;
  return new Hono<AdminEnv>()
    .get('/v1/backups', (c) => c.json(recovery.view()))
    .post('/v1/backups', async (c) => {
      for (const database of databases) await recovery.backUp(database, 'manual');
      const view = recovery.view();
      const problems = view.data.flatMap(({ database, problem }) => (problem ? [`${database}: ${problem}`] : []));
      if (problems.length > 0) throw new HTTPException(503, { message: `A backup failed. ${problems.join(' ')}` });
      return c.json(view);
    })
    .post('/v1/backups/restore', async (c) => {
      const { name } = restoreSchema.parse(await readJson(c));
      const database = databases.find(({ folder }) => folder.backups().some((backup) => backup.name === name));
      if (!database) throw new HTTPException(404, { message: `There is no backup named "${name}".` });
      await recovery.restore(database, name).catch(({ message }: Error) => {
        throw new HTTPException(409, { message: `Nothing was restored. ${message}` });
      });
      return c.json(recovery.view());
    })
    .delete('/v1/backups/damage/:database', (c) => {
      const database = databases.find(({ name }) => name === c.req.param('database'));
      if (!database) throw new HTTPException(404, { message: 'There is no such database.' });
      recovery.dismissDamage(database);
      return c.json(recovery.view());
    });
}
