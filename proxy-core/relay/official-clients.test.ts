import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { expect, test } from 'vitest';
import { sseData } from '../protocols/sse';
import { DONE, usageOf } from '../testing/chat-frames';
import { ASK, oneBackend } from '../testing/one-backend';

test("OpenAI's SDK uses every route", async () => {
  const { engine, proxy } = await oneBackend({ kind: 'generic' });
  const client = new OpenAI({ baseURL: `${proxy.url}/v1`, apiKey: 'unused', maxRetries: 0 });
  expect((await client.models.list()).data.map(({ id }) => id)).toEqual(['m']);
  expect((await client.chat.completions.create(ASK)).choices[0].message.content).toBe('Hello there');
  expect(await client.chat.completions.stream(ASK).finalContent()).toBe('Hello there');
  expect((await client.responses.create({ model: 'm', input: 'hi' })).output_text).toBe('Hello there');

  engine.next({
    steps: [
      sseData({ choices: [{ text: 'on', finish_reason: 'length' }] }),
      sseData({ choices: [], usage: usageOf(1, 1) }),
      DONE,
    ],
  });
  const texts = [];
  for await (const { choices } of await client.completions.create({ model: 'm', prompt: 'go', stream: true }))
    texts.push(choices[0].text);
  expect(texts).toEqual(['on']);

  const embedding = Buffer.from(new Float32Array([0.5, 2]).buffer).toString('base64');
  engine.next({ json: { data: [{ embedding }], usage: { prompt_tokens: 4 } } });
  expect((await client.embeddings.create({ model: 'm', input: 'hi' })).data[0].embedding).toEqual([0.5, 2]);

  await expect(client.chat.completions.create({ ...ASK, model: 'nope' })).rejects.toThrow(OpenAI.NotFoundError);
  const rows = (await proxy.rows()).reverse();
  expect(rows.map(({ client_kind, prompt_tokens }) => [client_kind, prompt_tokens])).toEqual(
    [10, 10, 10, 1, 4, null].map((tokens) => ['openai-sdk', tokens]),
  );
});

test("Anthropic's SDK lists models and reads a message", async () => {
  const { engine, proxy } = await oneBackend({ kind: 'anthropic', key: 'backend-key' });
  const client = new Anthropic({ baseURL: proxy.url, apiKey: 'unused', maxRetries: 0 });
  const names = [];
  for await (const model of client.models.list()) names.push(model.display_name);
  expect(names).toEqual(['m']);

  const message = {
    type: 'message',
    content: [{ type: 'text', text: 'ok' }],
    stop_reason: 'end_turn',
    usage: { input_tokens: 3, output_tokens: 1 },
  };
  engine.next({ json: message });
  expect(await client.messages.create({ ...ASK, max_tokens: 5 })).toEqual(message);
  expect((await proxy.rows())[0]).toMatchObject({
    client_kind: 'anthropic-sdk',
    prompt_tokens: 3,
    max_tokens: 5,
    finish_reason: 'stop',
  });
  await expect(client.messages.create({ ...ASK, model: 'nope', max_tokens: 5 })).rejects.toThrow(
    Anthropic.NotFoundError,
  );
});
