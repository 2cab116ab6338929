import { expect, expectRelayedAndRecorded, originOf, test, windowOf } from './fixtures';

/** An installed app's executable, or an `app.asar` for the Electron of `node_modules` to run. */
const APP = process.env.TEST_APP ?? '';

test('the packaged app relays, records and shows its window', async ({ run, env }) => {
  test.skip(!APP, 'TEST_APP is not set');
  const command = APP.endsWith('.asar') ? [require('electron'), APP] : [APP];
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const app = run([...command, ...asRoot, '--remote-debugging-port=0']);
  await expectRelayedAndRecorded(await originOf(env.TANDEM_DATA_DIR));
  await expect((await windowOf(app)).getByRole('heading', { name: 'Usage', exact: true })).toBeVisible();
});
