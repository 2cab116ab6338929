import { type Client, type ClientFile, folderOf, PROVIDER } from './client';

const provider = ['providers', PROVIDER];
/** pi's own margins for compaction come to 36,384 tokens, which leaves a smaller window no room to work. */
const SMALL_WINDOW = 65_536;

const models: ClientFile = {
  name: 'models.json',
  provider,
  settings: ({ origin, model, key, limits }) => [
    [[...provider, 'baseUrl'], `${origin}/v1`],
    [[...provider, 'api'], 'openai-completions'],
    [[...provider, 'apiKey'], key],
    // Without these two, pi names neither itself nor its session.
    [[...provider, 'headers', 'User-Agent'], 'pi-coding-agent'],
    [[...provider, 'compat', 'sendSessionAffinityHeaders'], true],
    [[...provider, 'models', { id: model }, 'name'], model],
    [[...provider, 'models', { id: model }, 'contextWindow'], limits?.context],
    [[...provider, 'models', { id: model }, 'maxTokens'], limits?.output],
  ],
};

const defaults: ClientFile = {
  name: 'settings.json',
  settings: ({ model, limits }) => {
    const margin = limits && limits.context < SMALL_WINDOW ? limits.output : undefined;
    return [
      [['defaultProvider'], PROVIDER],
      [['defaultModel'], model],
      [['compaction', 'reserveTokens'], margin],
      [['compaction', 'keepRecentTokens'], margin],
    ];
  },
};

export const pi: Client = {
  id: 'pi',
  label: 'pi',
  command: 'pi',
  folder: (env) => folderOf(env, 'PI_CODING_AGENT_DIR', '.pi', 'agent'),
  files: () => [models, defaults],
};
