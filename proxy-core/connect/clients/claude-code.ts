import { type Client, folderOf } from './client';

export const claudeCode: Client = {
  id: 'claude-code',
  label: 'Claude Code',
  command: 'claude',
  folder: (env) => folderOf(env, 'CLAUDE_CONFIG_DIR', '.claude'),
  files: () => [
    {
      name: 'settings.json',
      settings: ({ origin, model, key, limits }) => [
        [['env', 'ANTHROPIC_BASE_URL'], origin],
        [['env', 'ANTHROPIC_AUTH_TOKEN'], key],
        [['env', 'ANTHROPIC_MODEL'], model],
        // Titles and subagents ask for these three by tier.
        [['env', 'ANTHROPIC_DEFAULT_OPUS_MODEL'], model],
        [['env', 'ANTHROPIC_DEFAULT_SONNET_MODEL'], model],
        [['env', 'ANTHROPIC_DEFAULT_HAIKU_MODEL'], model],
        [['env', 'CLAUDE_CODE_MAX_CONTEXT_TOKENS'], limits?.context.toString()],
        [['env', 'CLAUDE_CODE_MAX_OUTPUT_TOKENS'], limits?.output.toString()],
        // The attribution is the prompt's first line and it changes, which empties an engine's prefix cache.
        [['env', 'CLAUDE_CODE_ATTRIBUTION_HEADER'], '0'],
        // Makes it say which requests are titles and compactions.
        [['env', 'CLAUDE_CODE_GATEWAY_HINT_HEADERS'], '1'],
      ],
    },
  ],
};
