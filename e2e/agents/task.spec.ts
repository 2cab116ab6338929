import { CLIENTS } from '../../proxy-core/connect/clients';
import { AGENTS } from './agents';
import { expect, MODEL, test } from './fixtures';
import { USAGE } from './task';

for (const agent of AGENTS) {
  test(`${agent.id} completes a task of four tool calls, and each turn is in the ledger`, async ({
    app,
    engine,
    attempt,
  }) => {
    const run = await attempt(agent, { connectFlags: ['--own-key'] });
    expect(run).toMatchObject({ status: 0, done: true, steps: ['start', 'leads', 'write', 'report'] });

    const { data: rows } = await app.api('GET', '/v1/usage/requests?limit=100');
    expect(rows).toHaveLength(engine.requests.length);
    expect(rows.reduce((calls, row) => calls + row.tool_calls, 0)).toBe(4);
    for (const row of rows) {
      expect(row).toMatchObject({
        client_kind: agent.id,
        user: CLIENTS[agent.id].label,
        model: MODEL,
        status: 200,
        prompt_tokens: USAGE.prompt,
        completion_tokens: USAGE.completion,
      });
    }
  });
}
