import { completion } from '../../proxy-core/testing/chat-frames';
import { AGENTS } from './agents';
import { CONTEXT, expect, test } from './fixtures';
import { answerWith } from './task';

const NEARLY_FULL = CONTEXT - 1000;
const SECTION = '\n## TandemLLM\n- Active packages: coding, debugging\n- Open checks: none\n';

/** A request's messages as they were sent, without the bracket that closes them. */
const headOf = ({ bytes }) =>
  /"messages":\[.*?(?=\],"(?:tools|stream|max_|tool_choice|store|temperature)|\]\}$)/s.exec(bytes.toString())[0];

for (const agent of AGENTS) {
  test(`${agent.id} keeps its head from turn to turn, through a compaction, and finishes`, async ({
    app,
    engine,
    startEngine,
    attempt,
  }) => {
    const classifier = await startEngine({ models: ['tiny'] });
    classifier.script = ({ body }) => ({
      json: completion({ content: body.structured_outputs.choice.includes('debug') ? 'debug' : 'none' }),
    });
    await app.api('POST', '/v1/config/backends', { id: 'judge', kind: 'vllm', url: classifier.url });
    await app.api('PUT', '/v1/conductor/documents/roles', {
      value: { classifier: 'backend:judge/tiny' },
      note: 'For this test',
    });
    await app.api('PUT', '/v1/conductor/documents/router', { value: { deadline_ms: 20_000 }, note: 'For this test' });
    await app.api('PATCH', '/v1/config/backends/box', { harness: 'on' });

    const turns = [];
    const run = await attempt(agent, {
      interfere(move, earlier) {
        turns.push({ step: move.step, request: engine.requests.at(-1) });
        if (move.step === 'summary')
          return answerWith({ ...move, text: move.text.replace('</state', `${SECTION}</state`) }, NEARLY_FULL);
        if (earlier.includes('leads') && !earlier.includes('summary')) return answerWith(move, NEARLY_FULL);
      },
    });
    expect(run).toMatchObject({ status: 0, done: true, steps: expect.arrayContaining(['summary']) });
    expect(run.stdout).not.toContain('›');

    let compared = 0;
    for (const [at, { step, request }] of turns.entries()) {
      const head = headOf(request);
      expect(head, 'no status line comes back').not.toContain('› ');
      expect(head, step).toContain(step === 'summary' ? 'Open checks: (' : 'Read the whole error');
      const before = turns[at - 1];
      // The others have their history summarised under a system prompt made for that.
      const resends = step !== 'summary' || ['codex', 'claude-code'].includes(agent.id);
      // Qwen Code itself moves its reminders to the first message, one turn after a compaction.
      const rewrites = agent.id === 'qwen-code' && turns[at - 2]?.step === 'summary';
      if (!before || before.step === 'summary' || !resends || rewrites) continue;
      expect(head.slice(0, headOf(before.request).length), `the head of ${step}`).toBe(headOf(before.request));
      compared += 1;
    }
    expect(compared).toBeGreaterThan(1);

    const { data: rows } = await app.api('GET', '/v1/conductor/journal');
    expect(rows.filter(({ guard }) => guard === 'class')).toHaveLength(1);
    expect(rows.filter(({ outcome }) => outcome === 'fault')).toEqual([]);
    const titles = engine.requests.filter(({ bytes }) => bytes.includes('title generator'));
    expect(titles.map(({ body }) => body.max_tokens)).toEqual(agent.id === 'opencode' ? [64] : []);
  });
}
