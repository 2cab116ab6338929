import { expect, test } from 'vitest';
import { translated } from '../../testing/translated';
import { translateMessages } from '../messages/translate';
import { translateResponses } from '../responses/translate';

const image = (data) => ({ type: 'image', source: { type: 'base64', media_type: 'image/png', data } });
const messages = (a, b) => ({
  max_tokens: 5,
  messages: [
    { role: 'user', content: [image(a), { type: 'document', source: { type: 'text', data: `${b}\n` } }] },
    { role: 'assistant', content: [{ type: 'tool_use', id: 'c', name: 'save', input: { data: b } }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c', content: [image(b)] }] },
  ],
});
const responses = (a, b) => ({
  metadata: { url: a },
  input: [
    {
      role: 'user',
      content: [
        { type: 'input_image', image_url: a },
        { type: 'input_file', file_data: b },
      ],
    },
  ],
});

test.each([
  ['Messages', translateMessages, messages],
  ['Responses', translateResponses, responses],
])('%s: a large attachment ends up where a small one does', (_api, translate, requestOf) => {
  const large = { AAAA: 'A+/é'.repeat(20_000), BBBB: 'B='.repeat(40_000) };
  const small = translated(translate, requestOf('AAAA', 'BBBB'), 'openai');
  const { body, encodeWhole } = translated(translate, requestOf(large.AAAA, large.BBBB), 'openai');
  expect(String(body)).toBe(String(small.body).replace(/AAAA|BBBB/g, (name) => large[name]));
  expect(JSON.parse(encodeWhole([])).metadata).toEqual(requestOf(large.AAAA).metadata);
});
