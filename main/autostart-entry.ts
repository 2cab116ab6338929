import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { LoginItem } from './login-item';

/** How desktops switch an entry off without deleting it. */
const SWITCHED_OFF = /^(Hidden=true|X-GNOME-Autostart-enabled=false)\s*$/m;

/** The Desktop Entry format escapes twice: once for the command line, and once for the file. */
function quote(argument: string): string {
  const forCommand = argument.replace(/["`$\\]/g, '\\$&').replaceAll('%', '%%');
  return `"${forCommand.replaceAll('\\', '\\\\').replaceAll('\n', '\\n')}"`;
}

/** Start at login on Linux, for which Electron has no API. */
export function autostartEntry(command: string[], env: NodeJS.ProcessEnv): LoginItem {
  const file = join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'autostart', 'tandem-dash.desktop');
  return {
    isEnabled: () =>
      readFile(file, 'utf8').then(
        (entry) => !SWITCHED_OFF.test(entry),
        () => false,
      ),
    async setEnabled(enabled) {
      if (!enabled) return rm(file, { force: true });
      await mkdir(dirname(file), { recursive: true });
      await writeFile(
        file,
        `[Desktop Entry]\nType=Application\nName=Tandem Dash\nExec=${command.map(quote).join(' ')}\n`,
      );
    },
  };
}
