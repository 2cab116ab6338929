import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import type { PluginFacts } from '../backends/kinds/launch';
import { shellLine } from './launch-command';
import { findProgram } from './launch-process';

const PLUGIN_FOLDER = resolve(__dirname, '../../resources/plugin');
const PATIENCE_MS = 20_000;
/** Reads the packages' metadata alone, since importing an engine takes many seconds. */
const LIST_ENTRY_POINTS = `import sys
from importlib.metadata import entry_points
print(*entry_points(group=sys.argv[1]).names)`;

/** What to tell the user, unless the engine's Python has the plugin. */
export async function pluginAdvice(
  { entryPoint }: PluginFacts,
  enginePath: string,
  given?: string,
): Promise<string | null> {
  const python = given ?? pythonOf(enginePath);
  const install = shellLine([python, '-m', 'pip', 'install', PLUGIN_FOLDER]);
  try {
    const { stdout } = await promisify(execFile)(python, ['-c', LIST_ENTRY_POINTS, entryPoint.group], {
      timeout: PATIENCE_MS,
    });
    if (stdout.split(/\s+/).includes(entryPoint.name)) return null;
    return `The plugin is not installed, so the engine starts without it. For queue and prefill times per request, run:\n  ${install}`;
  } catch {
    return `${python} could not be asked whether it has the plugin. Name the engine's Python with --python.`;
  }
}

/** An engine's script lies beside the Python of its environment, though a link to it may lie elsewhere. */
function pythonOf(enginePath: string): string {
  if (/python[\d.]*(\.exe)?$/.test(enginePath)) return enginePath;
  const folder = dirname(realpathSync(enginePath));
  return [join(folder, 'python3'), join(folder, 'python')].find(findProgram) ?? 'python3';
}
