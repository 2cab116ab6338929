import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { findOwner } from '../../proxy-core/config/owner';
import { installed } from '../installed';
import { expect, expectRelayedAndRecorded, originOf, test } from './fixtures';

const NPM = ['npm', '--prefix', resolve()];
const NO_DISPLAY = { DISPLAY: undefined, WAYLAND_DISPLAY: undefined };

test.beforeEach(() => void installed('TEST_PACKAGES_DIR'));

for (const [what, display] of Object.entries({ app: {}, server: NO_DISPLAY })) {
  test(`SIGTERM to npm alone ends the ${what} that npm start runs`, async ({ run, env }) => {
    const npm = run([...NPM, 'start'], display);
    await expectRelayedAndRecorded(await originOf(env.TANDEM_DATA_DIR));
    npm.process.kill('SIGTERM');
    await expect.poll(() => findOwner(env.TANDEM_DATA_DIR)).toBeNull();
  });
}

test('SIGTERM to npm alone ends the demo, and deletes its data', async ({ run }) => {
  const npm = run([...NPM, 'run', 'demo'], NO_DISPLAY);
  const dataDir = await npm.prints(/made up, and (.+) is deleted when it ends/);
  await originOf(dataDir);
  npm.process.kill('SIGTERM');
  await expect.poll(() => existsSync(dataDir)).toBe(false);
});
