import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { valueAt } from '../document';
import type { Setting } from '../edits';
import { type Client, type Connection, folderOf, PROVIDER, PROVIDER_NAME } from './client';

const provider = ['provider', PROVIDER];

export const opencode: Client = {
  id: 'opencode',
  label: 'opencode',
  command: 'opencode',
  folder: (env) =>
    env.OPENCODE_CONFIG_DIR
      ? folderOf(env, 'OPENCODE_CONFIG_DIR')
      : join(folderOf(env, 'XDG_CONFIG_HOME', '.config'), 'opencode'),
  // Where both exist, opencode lets the .jsonc win.
  files: (folder) => [
    { name: existsSync(join(folder, 'opencode.jsonc')) ? 'opencode.jsonc' : 'opencode.json', provider, settings },
  ],
  expands: /\{(env|file):/,
};

function settings({ origin, model, key, limits }: Connection, current: unknown): Setting[] {
  // With such a list, opencode hides every provider that is not on it.
  const enabled = valueAt(current, ['enabled_providers']);
  const hidden = Array.isArray(enabled) && !enabled.includes(PROVIDER);
  return [
    [['model'], `${PROVIDER}/${model}`],
    [['enabled_providers'], hidden ? [...enabled, PROVIDER] : undefined],
    [[...provider, 'name'], PROVIDER_NAME],
    [[...provider, 'npm'], '@ai-sdk/openai-compatible'],
    [[...provider, 'options', 'baseURL'], `${origin}/v1`],
    [[...provider, 'options', 'apiKey'], key],
    [[...provider, 'models', model, 'name'], model],
    [[...provider, 'models', model, 'limit'], limits],
  ];
}
