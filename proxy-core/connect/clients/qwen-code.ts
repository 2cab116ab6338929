import { type Client, folderOf, PROVIDER_NAME } from './client';

/** Qwen Code hands it to the commands that it runs, so it must not look like one of our own variables. */
const KEY_VARIABLE = 'QWEN_TANDEM_KEY';
/** The list is shared with the user's other models; the key's name marks our entry. */
const provider = ['modelProviders', 'openai', { envKey: KEY_VARIABLE }];

export const qwenCode: Client = {
  id: 'qwen-code',
  label: 'Qwen Code',
  command: 'qwen',
  folder: (env) => folderOf(env, 'QWEN_HOME', '.qwen'),
  files: () => [
    {
      name: 'settings.json',
      provider,
      settings: ({ origin, model, key, limits }) => [
        [['env', KEY_VARIABLE], key],
        [['security', 'auth', 'selectedType'], 'openai'],
        [['model', 'name'], model],
        // Tells our entry from another with the same id.
        [['model', 'baseUrl'], `${origin}/v1`],
        [[...provider, 'id'], model],
        [[...provider, 'name'], `${model} (${PROVIDER_NAME})`],
        [[...provider, 'baseUrl'], `${origin}/v1`],
        [[...provider, 'generationConfig', 'contextWindowSize'], limits?.context],
        [[...provider, 'generationConfig', 'samplingParams', 'max_tokens'], limits?.output],
      ],
    },
  ],
  expands: /\$[\w{]/,
};
