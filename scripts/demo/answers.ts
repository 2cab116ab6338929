import { randomInt } from 'node:crypto';
import { asArray, asObject } from '../../proxy-core/protocols/json';
import { completion, DONE, delta, finish, toolCall, usageFrame, usageOf } from '../../proxy-core/testing/chat-frames';
import type { Script } from '../../proxy-core/testing/fake-engine';

const WORDS = 'No model wrote this answer: the demo plays it, one word for each token.'.split(' ');
const CIRCLE = 'Wait, let me check again. '.split(/(?<= )/);
const ONE_FAILURE_IN = 100;

interface Output {
  frames: string[];
  reason: string;
}

const repeated = (words: string[], count: number) => Array.from({ length: count }, (_, at) => words[at % words.length]);

function prose(): Output {
  return { frames: repeated(WORDS, randomInt(20, 240)).map((word) => delta({ content: `${word} ` })), reason: 'stop' };
}

/** What small models do to agents: an empty turn, a call that is no JSON, and a loop. */
const FAULTS: Output[] = [
  { frames: [delta({ reasoning: 'I should read the failing test first.' })], reason: 'stop' },
  { frames: [toolCall(0, 'call_demo', 'read', "{'path': 'src/login.ts'}")], reason: 'tool_calls' },
  { frames: repeated(CIRCLE, 350).map((reasoning) => delta({ reasoning })), reason: 'length' },
];

/** Plays a model with a speed of its own. A `faulty` one goes wrong on every other turn that offers tools. */
export function playModel({ faulty }: { faulty: boolean }): Script {
  const tokenMs = randomInt(10, 25);
  const turns = FAULTS.flatMap((fault) => [fault, null]);
  let turn = 0;
  return ({ body, bytes }) => {
    if (randomInt(ONE_FAILURE_IN) === 0) return { status: 500, json: { error: { message: 'A staged failure' } } };
    const prompt = Math.ceil(bytes.length / 4);
    const cached = { prompt_tokens_details: { cached_tokens: randomInt(prompt) } };
    const delay = randomInt(80, 700);
    if (!body.stream) {
      // The conductor's questions list the answers that they take.
      const [content = 'Hello'] = asArray(asObject(body.structured_outputs).choice);
      return { delay, json: completion({ content }, 'stop', usageOf(prompt, 1, cached)) };
    }
    const { frames, reason } = (faulty && body.tools ? turns[turn++ % turns.length] : null) ?? prose();
    const paced = frames.flatMap((frame) => [frame, tokenMs]);
    return { delay, steps: [...paced, finish(reason), usageFrame(prompt, frames.length, cached), DONE] };
  };
}
