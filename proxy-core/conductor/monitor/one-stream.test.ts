import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sseData } from '../../protocols/sse';
import { DONE, delta, finish, usageFrame, usageOf } from '../../testing/chat-frames';
import { readAsClient } from '../../testing/client-view';
import { PROTOCOLS, renamed, startConducted } from '../../testing/conducted';

const ARGS = '{"dir":"src"}';
const AS_TEXT = `<tool_call>{"name":"ls","arguments":${ARGS}}</tool_call>`;
const more = (args) => ({ tool_calls: [{ index: 0, function: { arguments: args } }] });
const call = (args, cut) => [
  { tool_calls: [{ index: 0, id: 'a', type: 'function', function: { name: 'ls', arguments: args.slice(0, cut) } }] },
  more(args.slice(cut)),
];

/** What a model may do, as deltas. `cut` says where a text is parted between two frames. */
const BEHAVIOURS = {
  text: (cut) => [{ content: 'Done, see <b>.'.slice(0, cut) }, { content: 'Done, see <b>.'.slice(cut) }],
  call: (cut) => call(ARGS, cut),
  sloppy: (cut) => call("{'dir':'src',}", cut),
  written: (cut) => [{ content: AS_TEXT.slice(0, cut) }, { content: AS_TEXT.slice(cut) }],
  empty: () => [{ reasoning: 'Hm.' }, { content: '\n' }],
  truncated: (cut) => call('{"dir":"sr', cut),
  loop: () => Array(4).fill({ reasoning: 'Let me recheck that. '.repeat(80) }),
  runaway: (cut) => [...call('{"dir":"', cut), more('the same again '.repeat(600))],
};
const NEEDS_ANOTHER = { empty: 'nudge', truncated: 'regenerate', loop: 'close' };
const TRIES = { nudge: 2, regenerate: 2, close: 1 };

const FAULTS = {
  close: [],
  halfFrame: ['data: {"id":"c1","choi'],
  error: [sseData({ error: { message: 'Out of memory', code: 500 } })],
  errorThenDone: [sseData({ error: { message: 'Out of memory', code: 500 } }), DONE],
};

const upstreamAnswer = fc.record({
  behaviour: fc.constantFrom(...Object.keys(BEHAVIOURS), 'empty', 'truncated', 'loop'),
  cut: fc.integer({ min: 1, max: 14 }),
  roleApart: fc.boolean(),
  ending: fc.constantFrom('apart', 'onLastDelta', 'usageOnFinish', 'noDone'),
  ownReads: fc.boolean(),
  fault: fc.option(fc.record({ kind: fc.constantFrom('status', ...Object.keys(FAULTS)), at: fc.nat(5) }), { freq: 2 }),
});

function script({ behaviour, cut, roleApart, ending, ownReads, fault }, turn) {
  if (fault?.kind === 'status') return { status: 500, json: { error: { message: 'Down' } } };
  const [first, ...rest] = BEHAVIOURS[behaviour](cut);
  const deltas = roleApart ? [{ role: 'assistant' }, first, ...rest] : [{ role: 'assistant', ...first }, ...rest];
  const reason = deltas.some((fields) => fields.tool_calls) ? 'tool_calls' : 'stop';
  const frames = deltas.map((fields) => delta(fields));
  const usage = [100 * (turn + 1), turn + 1];
  if (ending === 'onLastDelta') frames.splice(-1, 1, delta(deltas.at(-1), reason), usageFrame(...usage));
  else if (ending === 'usageOnFinish')
    frames.push(sseData({ ...JSON.parse(finish(reason).slice(6)), usage: usageOf(...usage) }));
  else frames.push(finish(reason), usageFrame(...usage));
  if (ending !== 'noDone' && !fault) frames.push(DONE);

  // A first request that breaks before any output is the relay's to retry.
  const earliest = turn === 0 ? 1 + Number(roleApart) : 0;
  const steps = fault ? [...frames.slice(0, earliest + fault.at), ...FAULTS[fault.kind]] : frames;
  const nextRead = () => new Promise(setImmediate);
  return renamed({ steps: ownReads ? steps.flatMap((step) => [step, nextRead]) : steps }, `c${turn + 1}`);
}

/** The behaviours that a turn without faults reads, by the limits as shipped. */
function expectedTurn(answers) {
  const tried = [];
  for (const [at, { behaviour }] of answers.entries()) {
    const remedy = NEEDS_ANOTHER[behaviour];
    tried.push(remedy);
    const spent = tried.filter((other) => other === remedy).length > TRIES[remedy];
    if (!remedy || spent || at === 4 || new Set(tried).size > 2)
      return answers.slice(0, at + 1).map((read) => read.behaviour);
  }
}

test('whatever the model does and wherever a request breaks, the client gets one well-formed stream', async () => {
  const { engine, send } = await startConducted({ monitor: { promoted: { box: ['reasoning-loop'] } } });
  const seen = new Set();
  const property = fc.asyncProperty(
    fc.constantFrom(...PROTOCOLS),
    fc.array(upstreamAnswer, { minLength: 5, maxLength: 5 }),
    async (protocol, answers) => {
      engine.requests.length = 0;
      engine.script = () => script(answers[engine.requests.length - 1], engine.requests.length - 1);
      const response = await send(protocol);
      const raw = await response.text();
      const used = answers.slice(0, engine.requests.length);
      expect(engine.requests.length).toBeLessThanOrEqual(5);
      if (!response.ok) return void expect([used.length, used[0].fault]).toEqual([1, expect.anything()]);

      // A stream that is left alone ends however the backend ended it.
      const untouched = used.length === 1 && raw === script({ ...used[0], ownReads: false }, 0).steps.join('');
      const got = await readAsClient(protocol, untouched && !raw.includes(DONE) ? raw.replace(/[^\n]*$/, DONE) : raw);
      seen.add(`${used.length > 1 ? 'several' : 'one'} ${got.failed ? 'failed' : 'ended'}`);
      if (protocol === 'chat') expect(raw).not.toMatch(/"id":"c[2-5]"/);
      if (!got.failed) expect(got.calls.length).toBeLessThanOrEqual(1);
      if (used.some(({ fault }) => fault)) return;

      expect(got.failed).toBe(false);
      const behaviours = used.map(({ behaviour }) => behaviour);
      const last = behaviours.at(-1);
      expect(behaviours).toEqual(expectedTurn(answers));
      if (['call', 'sloppy', 'written'].includes(last))
        expect([got.text.trim(), got.calls]).toEqual(['', [['ls', ARGS]]]);
      if (last === 'text') expect([got.text.trim(), got.calls]).toEqual(['Done, see <b>.', []]);
      if (last === 'runaway' || last === 'truncated') expect(got.calls).toEqual([]);
      if (behaviours.includes('loop') || last === 'runaway') return;
      const completions = (used.length * (used.length + 1)) / 2;
      expect(got.usage).toEqual([100 * completions, completions]);
    },
  );
  await fc.assert(property, { seed: 8484, numRuns: 150 });
  expect(seen).toEqual(new Set(['one ended', 'one failed', 'several ended', 'several failed']));
});
