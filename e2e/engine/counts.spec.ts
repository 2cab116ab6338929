import { sdkClients } from '../../proxy-core/testing/sdk-clients';
import { expect, MODEL, test } from './fixtures';
import { engineCounts } from './llama-server';

const QUESTION = 'What is the capital of France?';
const messages = [{ role: 'user', content: QUESTION }];

/** Each asks through an official SDK, and gives the text with the counts that the client was told. */
const ASK = {
  async chat(url, stream) {
    const { completions } = sdkClients(url).openai.chat;
    const request = { model: MODEL, messages, max_tokens: 40 };
    const { choices, usage } = await (stream
      ? completions.stream({ ...request, stream_options: { include_usage: true } }).finalChatCompletion()
      : completions.create(request));
    return { text: choices[0].message.content, prompt: usage.prompt_tokens, completion: usage.completion_tokens };
  },

  async messages(url, stream) {
    const api = sdkClients(url).anthropic.messages;
    const request = { model: MODEL, messages, max_tokens: 40 };
    const { content, usage } = await (stream ? api.stream(request).finalMessage() : api.create(request));
    const prompt = usage.input_tokens + (usage.cache_read_input_tokens ?? 0);
    return { text: content[0].text, prompt, completion: usage.output_tokens };
  },

  async responses(url, stream) {
    const api = sdkClients(url).openai.responses;
    const request = { model: MODEL, input: QUESTION, max_output_tokens: 40 };
    const { output, usage } = stream
      ? await finalResponse(await api.create({ ...request, stream }))
      : await api.create(request);
    return { text: output[0].content[0].text, prompt: usage.input_tokens, completion: usage.output_tokens };
  },
};

/** The SDK's stream helper needs fields that llama-server's own Responses events lack. */
async function finalResponse(events) {
  for await (const event of events) if (event.response?.usage) return event.response;
}

for (const protocols of ['native', 'translate']) {
  test(`${protocols}: in each protocol, the ledger counts what the engine counts`, async ({ app }) => {
    await app.api('PATCH', '/v1/config/backends/llama', { protocols });
    for (const [endpoint, ask] of Object.entries(ASK)) {
      for (const stream of [false, true]) {
        await test.step(`${endpoint}${stream ? ', streamed' : ''}`, async () => {
          const before = await engineCounts();
          const { text, prompt, completion } = await ask(app.url, stream);
          const after = await engineCounts();
          const [row] = (await app.api('GET', '/v1/usage/requests?limit=1')).data;

          expect(text).toContain('Paris');
          expect(row).toMatchObject({
            endpoint,
            stream,
            status: 200,
            prompt_tokens: prompt,
            completion_tokens: completion,
          });
          expect(row.attempts).toMatchObject([{ endpoint: protocols === 'native' ? endpoint : 'chat' }]);
          expect(row.prompt_tokens - row.cached_tokens).toBe(after.evaluated - before.evaluated);
          expect(row.completion_tokens).toBe(after.generated - before.generated);
        });
      }
    }
  });
}

test('a stream that asks for no usage is counted all the same', async ({ app }) => {
  expect(await app.chat(MODEL)).toBe(200);
  const { evaluated, generated } = await engineCounts();
  const { data } = await app.api('GET', '/v1/usage/requests?limit=1');
  expect(data).toMatchObject([{ prompt_tokens: evaluated, completion_tokens: generated, usage_source: 'backend' }]);
});

test("the model is listed with the engine's context length", async ({ app }) => {
  const { data } = await app.api('GET', '/v1/models');
  expect(data).toMatchObject([{ tandem: { upstream_id: 'smol', context_length: 2048 } }]);
});
