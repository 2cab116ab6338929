import { expect, test } from 'vitest';
import { kindOf } from '../../backends/kinds';
import { choiceRequest, readChoice } from './choice';

const QUESTION = { instructions: 'Sort it.', text: 'Fix it', choices: { debug: 'errors', 'c++': '' } };
const IDS = ['debug', 'c++'];
const TEMPLATE_OFF = { chat_template_kwargs: { enable_thinking: false } };
const LOCAL = { max_tokens: 24, temperature: 0, logprobs: true };
const schema = expect.objectContaining({ properties: { choice: { type: 'string', enum: IDS } } });
const BY_SCHEMA = { response_format: { type: 'json_schema', json_schema: { name: 'choice', strict: true, schema } } };

test.each([
  ['vllm', 'm', { ...LOCAL, ...TEMPLATE_OFF, structured_outputs: { choice: IDS } }],
  [
    'sglang',
    'm',
    { ...LOCAL, chat_template_kwargs: { enable_thinking: false, thinking: false }, regex: '(debug|c\\+\\+)' },
  ],
  ['llamacpp', 'm', { ...LOCAL, ...TEMPLATE_OFF, grammar: 'root ::= "debug" | "c++"' }],
  ['generic', 'm', { ...LOCAL, ...TEMPLATE_OFF }],
  ['ollama', 'm', { max_tokens: 48, temperature: 0, reasoning_effort: 'none', ...BY_SCHEMA }],
  ['openai', 'gpt-4o', { max_completion_tokens: 48, temperature: 0, ...BY_SCHEMA }],
  ['openai', 'o3', { max_completion_tokens: 1024, reasoning_effort: 'low', ...BY_SCHEMA }],
  ['deepseek', 'm', { max_tokens: 24, temperature: 0, thinking: { type: 'disabled' } }],
  ['anthropic', 'm', { max_tokens: 24 }],
])('%s is asked only with what %s accepts', (kind, model, fields) => {
  const { messages: _, ...request } = choiceRequest({ backend: { id: 'box' }, kind: kindOf(kind), model }, QUESTION);
  expect(request).toEqual({ model: `box/${model}`, stream: false, ...fields });
});

test('a long message is sent as its head and tail, in whole characters', () => {
  const text = `Start${'😀'.repeat(5000)}End.`;
  const { messages } = choiceRequest({ backend: {}, kind: kindOf('vllm') }, { ...QUESTION, text });
  expect(messages[1].content).toMatch(/^Start(😀)+\n\[…\]\n(😀)+End\.$/u);
  expect(messages[1].content.length).toBeLessThanOrEqual(2000);
});

const read = (content, logprobs) =>
  readChoice(JSON.stringify({ choices: [{ message: { content }, logprobs }] }), ['debug', 'plan', 'code_edit']);

test.each([
  ['debug', 'debug', 0.85],
  [' **Code_Edit**.\n', 'code_edit', 0.85],
  ['{"choice": "plan"}', 'plan', 0.85],
  ['<think>plan?</think>debug', 'debug', 0.85],
  ['I would say debug here', 'debug', 0.6],
  ['debug or plan', undefined, undefined],
  ['debugging a planet', undefined, undefined],
  [null, undefined, undefined],
])('without logprobs, %j reads as %s at %s', (content, choice, confidence) => {
  expect([read(content)?.choice, read(content)?.confidence]).toEqual([choice, confidence]);
});

test('logprobs count only for the tokens that spell the choice', () => {
  const content = [
    ['{"choice":"', 0.1],
    ['code', 0.8],
    ['_edit', 0.5],
    ['"}', 0.1],
  ].map(([token, p]) => ({ token, logprob: Math.log(p) }));
  expect(read('{"choice":"code_edit"}', { content }).confidence).toBeCloseTo(0.4);
});
