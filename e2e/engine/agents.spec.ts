import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { AGENTS, runAgent } from '../agents/agents';
import { expect, MODEL, test } from './fixtures';

/** What each prints when it has understood an overflow. */
const OVERFLOW = /ran out of room|prompt is too long|exceeds the context window/i;

for (const agent of AGENTS) {
  test.describe(() => {
    // The model's template leaves tools out, so the prompts of opencode and pi fit. Claude Code's would take minutes.
    const window = agent.id === 'claude-code' ? '2048' : '4096';
    test.use({ engineOptions: { args: ['--ctx-size', window, '--n-predict', '32'] } });

    test(`${agent.id} gets an answer or a well-formed overflow`, async ({ app }) => {
      test.slow();
      const folder = join(app.home, 'project');
      mkdirSync(folder);
      // Told the true window, Claude Code would give up without asking the engine.
      const flags = agent.id === 'claude-code' ? ['--context', '100000'] : [];
      await app.command('connect', agent.id, '--model', MODEL, ...flags);
      const { status, stdout, stderr } = await runAgent(agent, app, folder, 'What is the capital of France?');

      const [last] = (await app.api('GET', '/v1/usage/requests?limit=1')).data;
      expect(last).toMatchObject({ client_kind: agent.id, backend: 'llama' });
      if (status === 0) {
        expect(last.completion_tokens).toBeGreaterThan(0);
        expect(stdout).toMatch(/\w/);
      } else {
        expect(last.error_type).toBe('exceed_context_size_error');
        expect(stdout + stderr).toMatch(OVERFLOW);
      }
    });
  });
}
