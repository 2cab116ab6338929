import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { installed } from '../installed';
import { expect, expectRelayedAndRecorded, originOf, test } from './fixtures';

for (const install of ['pack-node20', 'pack-current', 'git-node20', 'git-current']) {
  test(`the command relays and serves its dashboard: ${install}`, async ({ run, env, page }) => {
    const prefix = join(installed('TEST_PACKAGES_DIR'), install);
    const bare = { PATH: join(prefix, 'bin'), ELECTRON_OVERRIDE_DIST_PATH: undefined };
    const major = await run(['node', '--version'], bare).prints(/^v(\d+)\./);
    expect(major).toBe(install.endsWith('node20') ? '20' : '26');

    const root = join(prefix, 'lib/node_modules/tandem-dash');
    expect(readdirSync(join(root, 'node_modules'))).not.toContain('electron');
    expect(existsSync(join(root, 'proxy-core'))).toBe(false);
    for (const file of ['resources/plugin/pyproject.toml', 'deploy/nginx.conf', 'LICENSE', 'THIRD-PARTY-NOTICES.md']) {
      expect(existsSync(join(root, file)), file).toBe(true);
    }

    const server = run(['tandem-dash', 'serve'], bare);
    const origin = await originOf(env.TANDEM_DATA_DIR);
    await expectRelayedAndRecorded(origin);
    await page.goto(`${origin}/dashboard/`);
    await expect(page.getByRole('heading', { name: 'Usage', exact: true })).toBeVisible();
    await expect(page.getByText('This is a demo')).toBeHidden();
    server.process.kill();
    expect(await server.exited).toBe(0);
  });
}
