import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { ServedApp } from '../browser/served-app';
import { expect, query, test } from './fixtures';
import { ANSWERS_FILE, archiveOf, BACKEND_KEY, CURRENT_FORMAT, FIXTURE_ENV } from './formats/fixture';

const schemasOf = (app: ServedApp) =>
  ['config.db', 'ledger.db'].map((file) =>
    query(app, file, (db) => db.prepare('SELECT sql FROM sqlite_schema ORDER BY name').pluck().all()),
  );

for (let format = 1; format <= CURRENT_FORMAT; format++) {
  test(`a data folder of format ${format} opens whole, and can be worked with`, async ({ app, startEngine }) => {
    const ofNewFolder = schemasOf(app);
    await app.stop();
    rmSync(app.dataDir, { recursive: true });
    mkdirSync(app.dataDir);
    execFileSync('tar', ['-xzf', archiveOf(format), '-C', app.dataDir]);
    const answers = JSON.parse(readFileSync(join(app.dataDir, ANSWERS_FILE), 'utf8'));

    // The folder names the port of an engine that is long gone, and must not call whatever has it now.
    const [, { url }] = answers['/v1/config/backends'].data;
    await startEngine({ port: Number(new URL(url).port), key: BACKEND_KEY });
    await app.start({ env: FIXTURE_ENV });
    for (const [path, answer] of Object.entries<Record<string, unknown>>(answers)) {
      expect(await app.api('GET', path), path).toMatchObject(answer);
    }
    expect(schemasOf(app), 'a change of schema needs a migration').toEqual(ofNewFolder);
    expect(await app.chat('coder'), 'the stored key opens').toBe(200);
    expect(await app.api('GET', '/v1/usage/storage')).toMatchObject({ trouble: null, dropped_rows: 0 });
  });
}
