import { asArray, type JsonObject, parseJson, parseObject } from '../../protocols/json';
import type { Call, Guard } from '../guard';
import { opening } from '../text/excerpts';
import { argumentsOf } from './calls/arguments';
import { type Objection, regenerate, truncated } from './calls/regenerate';
import { endsEarly, repairJson } from './calls/repair-json';
import { propertiesOf } from './calls/schema';

/** Mends arguments that do not parse when only one meaning is possible, and asks again otherwise. */
export default {
  id: 'broken-arguments',
  title: 'Broken tool arguments',
  task: 'C4',
  group: 'tools',
  ships: 'on',
  check({ text, calls, finish }, { tools }) {
    const freeForm = ({ name }: Call) => tools.has(name) && !tools.get(name);
    const broken = calls.filter((call) => !freeForm(call) && !argumentsOf(call));
    const [first] = broken;
    if (!first) return;
    const ended = finish === 'stop' || finish === 'tool_calls';
    const mended = new Map(broken.map((call) => [call, mend(call.arguments, tools.get(call.name), ended)]));
    const hopeless = (call: Call) => mended.has(call) && mended.get(call) === undefined;
    return (
      regenerate(calls, (call) => (hopeless(call) ? objectTo(call, ended) : undefined)) ?? {
        rule: 'repaired',
        evidence: `The arguments of ${first.name} were not a valid JSON object, but could mean only one thing.`,
        excerpt: opening(`${first.name} ${first.arguments}`),
        remedy: {
          type: 'repair',
          text,
          calls: calls.map((call) => ({ ...call, arguments: mended.get(call) ?? call.arguments })),
        },
      }
    );
  },
} satisfies Guard;

function mend(text: string, schema: JsonObject | undefined, ended: boolean): string | undefined {
  if (text.trim() === '') return ended && asArray(schema?.required).length === 0 ? '{}' : undefined;
  const encodedTwice = parseJson(text);
  const json = typeof encodedTwice === 'string' ? encodedTwice : repairJson(text);
  if (json !== undefined) return parseObject(json) && json;
  return ended ? withLastBrace(text, schema) : undefined;
}

/**
 * Engines also report a normal finish for calls that they cut off. So a missing brace is added only when nothing else
 * could have followed: the last value is closed, and every argument that the tool has is there.
 */
function withLastBrace(text: string, schema: JsonObject | undefined): string | undefined {
  const json = /(?:["'\]}]|true|false|null)$/i.test(text.trimEnd()) ? repairJson(`${text}}`) : undefined;
  const given = parseObject(json ?? '');
  const declared = Object.keys(propertiesOf(schema));
  const openEnded = declared.length === 0 || schema?.additionalProperties || schema?.patternProperties;
  return given && !openEnded && declared.every((name) => Object.hasOwn(given, name)) ? json : undefined;
}

function objectTo(call: Call, ended: boolean): Objection {
  if (endsEarly(call.arguments) || (!ended && call.arguments.trim() === '')) return truncated(call.name);
  return {
    rule: 'unparseable',
    evidence: `The arguments of ${call.name} are not a JSON object.`,
    advice: 'Send the call again as one JSON object, with quotes and backslashes inside strings escaped.',
  };
}
