import type { Guard, TurnFacts, Verdict } from '../conductor/guard';
import { Inspection } from '../conductor/monitor/inspection';
import { readTurnFacts } from '../conductor/turn-facts';
import type { AnswerEvent, StopReason } from '../protocols/events';
import type { JsonObject } from '../protocols/json';

const string = { type: 'string' };
const SCHEMAS = {
  ls: { properties: { dir: string }, required: ['dir'], additionalProperties: false },
  write: { properties: { path: string, content: string }, required: ['path', 'content'] },
  bash: { properties: { command: string, timeout: { type: 'integer' } }, required: ['command'] },
  search: { properties: { terms: { type: 'array', items: string }, exact: { type: 'boolean' }, options: {} } },
  status: {},
};
const TOOLS = Object.entries(SCHEMAS).map(([name, schema]) => ({
  type: 'function',
  function: { name, parameters: { type: 'object', ...schema } },
}));

export function factsOf(request: JsonObject = {}): TurnFacts {
  return readTurnFacts({ tools: TOOLS, messages: [{ role: 'user', content: 'Go.' }], ...request });
}

export const said = (text: string): AnswerEvent => ({ type: 'text', text });
export const thought = (text: string): AnswerEvent => ({ type: 'reasoning', text });
export const ended = (reason: StopReason): AnswerEvent => ({ type: 'finish', reason, stated: reason });

export function called(name: string, given: string | JsonObject, call = 0): AnswerEvent[] {
  const text = typeof given === 'string' ? given : JSON.stringify(given);
  return [
    { type: 'tool_call', call, id: `call_${call}`, name },
    { type: 'tool_arguments', call, text },
  ];
}

/** What one guard makes of a whole answer. */
export function verdictOf(guard: Guard, events: AnswerEvent[], request?: JsonObject): Verdict | undefined {
  const inspection = new Inspection([guard], factsOf(request));
  return [...events.flatMap((event) => inspection.see(event)), ...inspection.finish()][0];
}

/** Cuts text into pieces of the given sizes, over and over. */
export function cut(text: string, sizes: number[]): string[] {
  const pieces: string[] = [];
  for (let at = 0; at < text.length; at += pieces.at(-1)?.length ?? 0) {
    pieces.push(text.slice(at, at + (sizes[pieces.length % sizes.length] ?? 1)));
  }
  return pieces;
}

/** Whole numbers below a bound, the same for the same seed. */
export function dice(seed: number): (below: number) => number {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

const WORDS = `the a of to in so we this that each value sum root side angle case list index file test holds gives
  needs equals divides follows from with both other first last small prime even odd bound term step result`.split(
  /\s+/,
);

/** Sentences that never repeat. */
export function prose(words: number, seed = 1): string {
  const roll = dice(seed);
  const next = () => `${roll(12) ? WORDS[roll(WORDS.length)] : roll(1000)}${roll(12) ? ' ' : '. '}`;
  return `${Array.from({ length: words }, next).join('')}done.\n`;
}
