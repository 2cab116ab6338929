import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sdkClients } from '../testing/sdk-clients';
import { startEngine, startTestProxy } from '../testing/test-proxy';

const folder = process.env.TEST_DATA_DIR;
const read = (file) => readFileSync(join(folder, 'streams', file));
const bodies = folder ? JSON.parse(read('index.json')).filter(({ protocol }) => protocol === 'chat') : [];

/** What each body that holds an error says. */
const ERRORS = {
  'groq-chat-error-mid-stream.sse': /did not call a tool/,
  'mistral-chat-error-422.json': /Input should be/,
  'openai-chat-error-404.json': /does not exist/,
  'openrouter-chat-error-with-200.json': /Provider returned error/,
  'openrouter-chat-length-then-error.sse': /Token limit reached/,
};

/** The index has only what `usage` states. These add llama-server's timings, and reasoning counted apart. */
const FULLER_COUNTS = {
  'gemini-chat-tool-empty-id.json': { output: 12 + 62 },
  'llamacpp-chat-length-no-usage.sse': { prompt: 23, output: 16 },
  'llamacpp-chat-reasoning-tool.sse': { cached: 138 },
  'xai-chat-reasoning-parallel-tools.sse': { output: 68 + 266 },
};

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

async function viaMessages({ anthropic }, streamed) {
  const request = { model: 'b/m', max_tokens: 50, messages: [{ role: 'user', content: 'hi' }] };
  const args = new Map();
  const gather = ({ index, delta }) => args.set(index, (args.get(index) ?? '') + (delta?.partial_json ?? ''));
  const { content, usage, stop_reason } = await (streamed
    ? anthropic.messages.stream(request).on('streamEvent', gather).finalMessage()
    : anthropic.messages.create(request));
  const [cached, written] = [usage.cache_read_input_tokens ?? 0, usage.cache_creation_input_tokens ?? 0];
  return {
    text: sha256(content.map((block) => block.text ?? '').join('')),
    calls: content.flatMap(({ id, name, input }, index) =>
      id ? { name, arguments: args.get(index) ?? JSON.stringify(input) } : [],
    ),
    ending: { end_turn: 'stop', tool_use: 'tool_calls', max_tokens: 'length' }[stop_reason],
    prompt: usage.input_tokens + cached + written,
    cached,
    output: usage.output_tokens,
    reasoning: usage.output_tokens_details?.thinking_tokens,
  };
}

async function viaResponses({ openai }, streamed) {
  const request = { model: 'b/m', input: 'hi' };
  const { output, output_text, usage, status, error } = await (streamed
    ? openai.responses.stream(request).finalResponse()
    : openai.responses.create(request));
  if (error) throw new Error(error.message);
  const calls = output.flatMap((item) => (item.call_id ? { name: item.name, arguments: item.arguments } : []));
  return {
    text: sha256(output_text),
    calls,
    ending: { completed: calls.length > 0 ? 'tool_calls' : 'stop', incomplete: 'length' }[status],
    prompt: usage.input_tokens,
    cached: usage.input_tokens_details.cached_tokens,
    output: usage.output_tokens,
    reasoning: usage.output_tokens_details.reasoning_tokens,
  };
}

test.skipIf(!folder)('every recorded chat answer reads the same through both SDKs', async () => {
  const engine = await startEngine();
  const proxy = await startTestProxy({ backends: [{ id: 'b', kind: 'generic', url: engine.url }] });
  const clients = sdkClients(proxy.url);
  expect(bodies.length).toBeGreaterThan(0);
  for (const { file, status, expect: stated } of bodies) {
    const streamed = file.endsWith('.sse');
    const headers = { 'content-type': streamed ? 'text/event-stream' : 'application/json', 'retry-after': '0' };
    engine.script = { status, headers, steps: [read(file)] };
    for (const via of [viaMessages, viaResponses]) {
      const label = `${file} ${via.name}`;
      const outcome = await via(clients, streamed).catch((error) => error.message);
      if (ERRORS[file]) {
        expect.soft(outcome, label).toMatch(ERRORS[file]);
        continue;
      }
      expect.soft(outcome, label).toMatchObject({
        text: stated.text_sha256,
        calls: stated.tool_calls,
        ending: stated.finish_reason,
        prompt: stated.prompt_tokens,
        cached: stated.cached_tokens ?? 0,
        output: stated.completion_tokens,
        ...(stated.reasoning_tokens !== null && { reasoning: stated.reasoning_tokens }),
        ...FULLER_COUNTS[file],
      });
    }
  }
});
