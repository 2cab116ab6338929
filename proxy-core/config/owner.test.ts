import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startTestProxy, tempFolder } from '../testing/test-proxy';
import { claimDataDir, findOwner } from './owner';
import bundledOwner from './owner?modulePath';

test('a second claim names the owner, and succeeds at once after kill -9', async () => {
  const dataDir = tempFolder();
  const script = `require(process.argv[1]).claimDataDir(process.argv[2]).then((claim) => {
    setInterval(() => claim, 1000);
    claim.announce('http://127.0.0.1:9');
    console.log('claimed');
  })`;
  const owner = spawn(process.execPath, ['-e', script, bundledOwner, dataDir]);
  onTestFinished(() => owner.kill('SIGKILL'));
  await once(owner.stdout, 'data');
  await expect(claimDataDir(dataDir)).rejects.toThrow(`(process ${owner.pid}, at http://127.0.0.1:9)`);

  owner.kill('SIGKILL');
  await once(owner, 'exit');
  (await claimDataDir(dataDir)).release();
});

test("the owner is found while it runs, and a note left behind does not pass for the port's new holder", async () => {
  const first = await startTestProxy();
  const { instance } = first.core.status();
  const note = join(first.dataDir, 'dash-owner.json');
  expect(await findOwner(first.dataDir)).toMatchObject({ origin: first.url, instance });
  if (process.platform !== 'win32') expect(statSync(note).mode & 0o777).toBe(0o600);

  const stale = tempFolder();
  const ofDeadOwner = { ...JSON.parse(readFileSync(note, 'utf8')), instance: 'an earlier one' };
  writeFileSync(join(stale, 'dash-owner.json'), JSON.stringify(ofDeadOwner));
  expect(await findOwner(stale)).toBeNull();
  await first.close();
  expect(await findOwner(first.dataDir)).toBeNull();
});

test('a data folder that cannot be made is named', async () => {
  const file = join(tempFolder(), 'file');
  writeFileSync(file, '');
  await expect(claimDataDir(file)).rejects.toThrow(`Cannot use ${file} as the data folder`);
});
