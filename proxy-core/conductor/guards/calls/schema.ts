import { type OutputUnit, validate } from '@cfworker/json-schema';
import { asArray, asObject, type JsonObject } from '../../../protocols/json';

/** Undefined when the schema itself cannot be read. */
export function schemaErrors(value: JsonObject, schema: JsonObject): OutputUnit[] | undefined {
  try {
    return validate(value, schema, { shortCircuit: false, formatAssertions: false }).errors;
  } catch {
    return undefined;
  }
}

export const propertiesOf = (schema: JsonObject | undefined): JsonObject => asObject(schema?.properties);

/** Whether a property's schema says in so many words that it takes a string. */
export function takesString(property: unknown): boolean {
  const { type, enum: choices, const: only, anyOf, oneOf } = asObject(property);
  return (
    [type].flat().includes('string') ||
    [only, ...asArray(choices)].some((choice) => typeof choice === 'string') ||
    [...asArray(anyOf), ...asArray(oneOf)].some(takesString)
  );
}
