import { AGENTS } from './agents';
import { CONTEXT, expect, test } from './fixtures';
import { answerWith } from './task';

const OVERFLOW = {
  status: 400,
  json: {
    error: {
      code: 400,
      message: `request (${CONTEXT + 1} tokens) exceeds the available context size (${CONTEXT} tokens), try increasing it`,
      type: 'exceed_context_size_error',
    },
  },
};

const NEARLY_FULL = CONTEXT - 1000;

for (const agent of AGENTS) {
  test(`${agent.id} compacts when the window that connect wrote is nearly full`, async ({ attempt }) => {
    const run = await attempt(agent, {
      interfere(move, earlier) {
        if (move.step !== 'start' && !earlier.includes('summary')) return answerWith(move, NEARLY_FULL);
      },
    });
    expect(run).toMatchObject({ status: 0, done: true, steps: expect.arrayContaining(['summary']) });
  });

  test(`${agent.id} understands an overflow in llama-server's words`, async ({ attempt }) => {
    const { steps, stderr } = await attempt(agent, {
      interfere(move, earlier) {
        // Qwen Code measures what a summary saves by the summary's own prompt.
        if (move.step === 'summary') return answerWith(move, NEARLY_FULL);
        if (move.step === 'write' && !earlier.includes('summary')) return OVERFLOW;
      },
    });
    // Codex ends its turn there, whoever serves it. The others compact and go on.
    if (agent.id === 'codex') expect(stderr).toContain('ran out of room');
    else expect(steps).toEqual(['start', 'leads', 'write', 'summary', 'write', 'report']);
  });
}
