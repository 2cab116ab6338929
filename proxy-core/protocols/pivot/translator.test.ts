import fc from 'fast-check';
import { expect, test } from 'vitest';
import { messagesRequest, responsesRequest } from '../../testing/agent-requests';
import { translated } from '../../testing/translated';
import { Refusal } from '../failure';
import { translateMessages } from '../messages/translate';
import { translateResponses } from '../responses/translate';

const APIS = [
  ['Messages', translateMessages, messagesRequest],
  ['Responses', translateResponses, responsesRequest],
];

/** Every place in a document, as its parent and key. */
function placesIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

test.each(APIS)('%s: any value in any place is translated or gets a 400', (_api, translate, requestOf) => {
  const request = requestOf({ turns: 2, tools: 2 });
  const places = placesIn(request);
  const odd = fc.constantFrom(undefined, null, '', 'x', 7, 2 ** 60, true, [], [null], [[]], {}, { type: 'x' });
  let refused = 0;
  const property = fc.property(fc.nat(places.length - 1), odd, (place, value) => {
    const [parent, key] = places[place];
    const original = parent[key];
    parent[key] = value;
    try {
      expect(translated(translate, request).body.toString()).not.toMatch(/\[object Object\]|undefined|~[\w-]{36}~/);
    } catch (error) {
      if (!(error instanceof Refusal) || error.failure.status !== 400) throw error;
      refused += 1;
    } finally {
      parent[key] = original;
    }
  });
  fc.assert(property, { seed: 7, numRuns: 400 });
  expect(refused).toBeGreaterThan(50);
});

test.each(APIS)("%s: an agent's next request begins with the messages of its last", (_api, translate, requestOf) => {
  const [earlier, later] = [2, 3].map((turns) => translated(translate, requestOf({ turns, tools: 2 })).chat);
  expect(later.messages).toHaveLength(earlier.messages.length + 2);
  expect(JSON.stringify({ ...later, messages: later.messages.slice(0, -2) })).toBe(JSON.stringify(earlier));
});

test('a body that is broken or bottomless gets a 400', () => {
  expect(() => translated(translateResponses, '{"input":tru}')).toThrow(/not valid JSON/);
  const bottomless = `{"input":"hi","metadata":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
  expect(() => translated(translateResponses, bottomless)).toThrow(/nested more than 512 levels/);
});

test('a choice of tool that the backend will ignore is noted', () => {
  const notesOn = (kind, type) =>
    translated(
      translateMessages,
      { ...messagesRequest({ turns: 0, tools: 1 }), tool_choice: { type } },
      kind,
    ).notes.filter((note) => note.includes('tool_choice'));
  expect([notesOn('ollama', 'any'), notesOn('ollama', 'auto'), notesOn('vllm', 'any')]).toEqual([
    [expect.stringContaining('ignores')],
    [],
    [],
  ]);
});
