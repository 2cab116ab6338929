import { closest } from 'fastest-levenshtein';
import { asArray, asObject, asString, type JsonObject } from '../../protocols/json';
import type { Call, Guard, TurnFacts } from '../guard';
import { argumentsOf } from './calls/arguments';
import { type Objection, regenerate } from './calls/regenerate';
import { propertiesOf, schemaErrors } from './calls/schema';

const ADVICE = "Send the call again as the tool's schema describes it.";

/** Objects only to what nearly every client refuses: an unknown tool, a missing argument, one of the wrong type. */
export default {
  id: 'argument-schema',
  title: 'Call that misses its schema',
  task: 'C4',
  group: 'tools',
  ships: 'shadow',
  check: ({ calls }, { tools }) => (tools.size > 0 ? regenerate(calls, (call) => objectTo(call, tools)) : undefined),
} satisfies Guard;

function objectTo(call: Call, tools: TurnFacts['tools']): Objection | undefined {
  const { name } = call;
  if (!tools.has(name)) {
    const advice = `The nearest name among your tools is ${closest(name, [...tools.keys()])}.`;
    return { rule: 'unknown_tool', evidence: `No tool is named ${name}.`, advice };
  }
  const schema = tools.get(name);
  const given = argumentsOf(call);
  if (!schema || !given) return;
  const missing = asArray(schema.required).filter((key) => !Object.hasOwn(given, asString(key)));
  if (missing.length > 0) {
    return { rule: 'missing_argument', evidence: `The call to ${name} lacks ${missing.join(', ')}.`, advice: ADVICE };
  }
  const mistyped = Object.entries(propertiesOf(schema)).flatMap(([key, property]) => {
    const { type } = asObject(property);
    return type && hasOtherType(given, key, type) ? `${key} must be of type ${[type].flat().join(' or ')}` : [];
  });
  if (mistyped.length === 0) return;
  return { rule: 'wrong_type', evidence: `In the call to ${name}, ${mistyped.join(' and ')}.`, advice: ADVICE };
}

function hasOtherType(given: JsonObject, key: string, type: unknown): boolean {
  return Boolean(schemaErrors(given, { properties: { [key]: { type } } })?.length);
}
