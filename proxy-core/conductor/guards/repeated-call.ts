import { isDeepStrictEqual } from 'node:util';
import { asArray, asObject, asString, type JsonObject } from '../../protocols/json';
import type { Call, Guard } from '../guard';
import { messageText } from '../turn-facts';
import { argumentsOf } from './calls/arguments';
import { commandsOf } from './calls/effects';
import { regenerate } from './calls/regenerate';

const POLL_SECONDS = 10;
/** For any other tool, a timeout is a limit and not a wait. */
const WAITING_TOOL = /wait|sleep|poll|output/i;
const WAITS = /wait|sleep|delay|poll|yield|interval|duration|seconds/i;
/** Codex heads each result with lines that differ on every run. */
const RUN_DETAILS = /^(?:Chunk ID|Wall time):.*$/gm;
/** Claude Code and Qwen Code add these between results. No person spoke. */
const REMINDERS = /<system-reminder>.*?<\/system-reminder>/gs;

/** The calls of one assistant message, and what they returned. */
interface Round {
  calls: unknown[];
  results: string[];
}

/** Objects to a third identical call in a row, when the first two returned the same. */
export default {
  id: 'repeated-call',
  title: 'Repeated call',
  task: 'C3',
  group: 'tools',
  ships: 'on',
  check({ calls }, { messages }) {
    const [last, before] = lastTwoRounds(messages);
    if (!last || last.results.length === 0 || !isDeepStrictEqual(last, before)) return;
    const again = calls.slice(0, last.calls.length);
    if (!isDeepStrictEqual(again.map(identity), last.calls) || again.some(isPoll)) return;
    return regenerate(calls, (call) => {
      if (!again.includes(call)) return;
      return {
        rule: 'third_identical',
        evidence: `This is the third identical call to ${call.name} in a row, and the first two returned the same.`,
        advice: 'Use the result that you have, try something else, or tell the user what blocks you.',
      };
    });
  },
} satisfies Guard;

/** Newest first, and only since the user last spoke. */
function lastTwoRounds(messages: readonly JsonObject[]): Round[] {
  const rounds: Round[] = [];
  let results: string[] = [];
  for (const message of [...messages].reverse()) {
    const text = messageText(message);
    if (rounds.length === 2 || (message.role === 'user' && !isReminder(text))) break;
    if (message.role === 'tool') results.push(text.replace(RUN_DETAILS, ''));
    if (message.role !== 'assistant') continue;
    rounds.push({ calls: asArray(message.tool_calls).map(pastIdentity), results });
    results = [];
  }
  return rounds;
}

const isReminder = (text: string) => text !== '' && text.replace(REMINDERS, '').trim() === '';

/** Equal for calls that differ only in spacing or the order of keys. */
function identity(call: Call): unknown {
  return [call.name, argumentsOf(call) ?? call.arguments];
}

function pastIdentity(call: unknown): unknown {
  const called = asObject(asObject(call).function ?? asObject(call).custom);
  return identity({ id: '', name: asString(called.name), arguments: asString(called.arguments ?? called.input) });
}

/** A call that waits is meant to be repeated. */
function isPoll(call: Call): boolean {
  const slept = commandsOf(call)
    .filter(({ program }) => /^(?:start-)?sleep$/i.test(program))
    .flatMap(({ operands }) => operands.map((time) => Number.parseFloat(time) * (/[mh]$/.test(time) ? 60 : 1)));
  const waits = (key: string) => WAITS.test(key) || (WAITING_TOOL.test(call.name) && /timeout|^ms$/i.test(key));
  const waited = Object.entries(argumentsOf(call) ?? {})
    .filter(([key]) => waits(key))
    .map(([key, amount]) => Number(amount) / (/ms$|milli/i.test(key) ? 1000 : 1));
  return [...slept, ...waited].some((seconds) => seconds >= POLL_SECONDS);
}
