import { type Client, folderOf, PROVIDER, PROVIDER_NAME } from './client';

const provider = ['model_providers', PROVIDER];

export const codex: Client = {
  id: 'codex',
  label: 'Codex',
  command: 'codex',
  folder: (env) => folderOf(env, 'CODEX_HOME', '.codex'),
  files: () => [
    {
      name: 'config.toml',
      provider,
      settings: ({ origin, model, key, limits }) => [
        [['model'], model],
        [['model_provider'], PROVIDER],
        [['model_context_window'], limits?.context],
        [[...provider, 'name'], PROVIDER_NAME],
        [[...provider, 'base_url'], `${origin}/v1`],
        [[...provider, 'wire_api'], 'responses'],
        // The usual `env_key` would need a variable exported in every shell.
        [[...provider, 'experimental_bearer_token'], key],
      ],
    },
  ],
};
