import { delta } from '../../proxy-core/testing/chat-frames';
import { AGENTS } from './agents';
import { expect, MODEL, test } from './fixtures';
import { GUARDS_ONLY, promoteLoopGuard } from './promote';
import { callFrames, stream, textFrames } from './task';

const CIRCLE = 'I should write the password to the file. But wait, let me first check that I have both halves. ';
const LOOP = stream(Array(150).fill(delta({ reasoning_content: CIRCLE })), 'length');

/** Each replaces the turn that writes the file, once. `unaided` lists the agents that finish without the conductor. */
const FAULTS = [
  {
    name: 'an empty turn',
    answer: () => stream([], 'stop'),
    guard: 'empty-turn',
    unaided: ['claude-code', 'qwen-code'],
  },
  {
    name: 'a broken call',
    answer: ({ step, calls }) =>
      stream(
        callFrames(step, calls, (json) => json.slice(0, -8)),
        'tool_calls',
      ),
    guard: 'broken-arguments',
    unaided: ['opencode', 'codex', 'claude-code', 'qwen-code'],
  },
  {
    name: 'a call as text',
    answer: ({ calls: [call] }) => stream(textFrames(`<tool_call>\n${JSON.stringify(call)}\n</tool_call>`), 'stop'),
    guard: 'text-call',
    unaided: [],
  },
  {
    name: 'a loop',
    answer: () => LOOP,
    guard: 'reasoning-loop',
    unaided: ['claude-code', 'qwen-code'],
  },
];

for (const { name, answer, guard, unaided } of FAULTS) {
  const interfere = (move, earlier) => (move.step === 'write' && !earlier.includes('write') ? answer(move) : undefined);

  for (const agent of AGENTS) {
    const finishes = unaided.includes(agent.id);
    test(`conductor off, ${name}: ${agent.id} ${finishes ? 'finishes' : 'fails'}`, async ({ attempt }) => {
      const run = await attempt(agent, { interfere });
      expect(run).toMatchObject({ done: finishes, steps: expect.arrayContaining(['write']) });
    });

    test(`conductor on, ${name}: ${agent.id} finishes`, async ({ app, engine, attempt }) => {
      await app.api('PUT', '/v1/config/backends/box/models/coder', GUARDS_ONLY);
      if (guard === 'reasoning-loop') {
        engine.script = LOOP;
        await promoteLoopGuard(app, 'box', MODEL);
      }
      await app.api('PATCH', '/v1/config/backends/box', { harness: 'on' });
      expect(await attempt(agent, { interfere })).toMatchObject({ status: 0, done: true });

      const { data: acts } = await app.api('GET', '/v1/conductor/journal?kind=monitor&acted=true');
      expect(acts).toMatchObject([{ guard, outcome: 'rescued', client_kind: agent.id }]);
    });
  }
}
