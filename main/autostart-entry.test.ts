import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { autostartEntry } from './autostart-entry';

function entryFor(...command: string[]) {
  const folder = mkdtempSync(join(tmpdir(), 'autostart-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return {
    entry: autostartEntry(command, { XDG_CONFIG_HOME: folder }),
    file: join(folder, 'autostart/tandem-dash.desktop'),
  };
}

test('the switch writes and removes the entry', async () => {
  const { entry, file } = entryFor('/opt/app');
  expect(await entry.isEnabled()).toBe(false);
  await entry.setEnabled(true);
  expect(await entry.isEnabled()).toBe(true);
  await entry.setEnabled(false);
  expect(existsSync(file)).toBe(false);
});

test('paths stay text in the command', async () => {
  const { entry, file } = entryFor('/opt/Tandem Dash/app', '--data-dir=/a "b" $c 100%\\\nHidden=true');
  await entry.setEnabled(true);
  expect(readFileSync(file, 'utf8').split('\n').at(-2)).toBe(
    String.raw`Exec="/opt/Tandem Dash/app" "--data-dir=/a \\"b\\" \\$c 100%%\\\\\nHidden=true"`,
  );
});

test.each(['Hidden=true', 'X-GNOME-Autostart-enabled=false'])(
  'an entry that the desktop marked %s is off',
  async (line) => {
    const { entry, file } = entryFor('/opt/app');
    await entry.setEnabled(true);
    appendFileSync(file, `${line}\n`);
    expect(await entry.isEnabled()).toBe(false);
  },
);
