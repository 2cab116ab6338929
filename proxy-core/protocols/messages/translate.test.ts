import { describe, expect, test } from 'vitest';
import { NO_COUNTS } from '../../contract/counts';
import { translated } from '../../testing/translated';
import { translateMessages } from './translate';

const user = (content) => ({ role: 'user', content });
const assistant = (content) => ({ role: 'assistant', content });
const text = (words) => ({ type: 'text', text: words });
const ask = (fields, ...target) =>
  translated(translateMessages, { model: 'b/m', max_tokens: 50, messages: [user('hi')], ...fields }, ...target);

const SCHEMA = { type: 'object', properties: { cmd: { type: 'string' } } };
const SH = { name: 'sh', description: 'Runs a command.', input_schema: SCHEMA };
const USE = { type: 'tool_use', id: 'a', name: 'sh', input: { cmd: 'ls' } };
const PNG = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } };
const PNG_PART = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };

describe('a request', () => {
  test('carries its settings and nothing that chat does not know', () => {
    const { chat, notes } = ask({
      system: [text('A'), { ...text('B'), cache_control: { type: 'ephemeral' } }],
      tools: [{ ...SH, defer_loading: true }],
      tool_choice: { type: 'any', disable_parallel_tool_use: true },
      stop_sequences: ['END'],
      temperature: 0,
      top_k: 5,
      stream: true,
      metadata: { user_id: 'x' },
      context_management: { edits: [] },
      safeguards: { cwd: '/private' },
    });
    expect(chat).toEqual({
      model: 'm',
      messages: [{ role: 'system', content: 'A\n\nB' }, user('hi')],
      tools: [{ type: 'function', function: { name: 'sh', description: 'Runs a command.', parameters: SCHEMA } }],
      tool_choice: 'required',
      parallel_tool_calls: false,
      max_tokens: 50,
      stop: ['END'],
      temperature: 0,
      top_k: 5,
      stream: true,
      stream_options: { include_usage: true },
    });
    expect(notes).toEqual([]);
  });

  test('without tools has no tool fields', () => {
    const { chat } = ask({ tools: [], tool_choice: { type: 'auto' }, stop_sequences: [] });
    expect(chat).toEqual({ model: 'm', messages: [user('hi')], max_tokens: 50 });
  });

  test("moves a result's images behind the tool messages", () => {
    const results = [
      { type: 'tool_result', tool_use_id: 'a', content: [text('Saved.'), PNG] },
      { type: 'tool_result', tool_use_id: 'b', content: 'No such file', is_error: true },
    ];
    const linked = { type: 'image', source: { type: 'url', url: 'https://example.com/a.png' } };
    const messages = [
      user([linked, text('Compare')]),
      assistant([USE, { ...USE, id: 'b' }]),
      user([...results, text('Go')]),
    ];
    expect(ask({ messages }).chat.messages).toEqual([
      user([{ type: 'image_url', image_url: { url: linked.source.url } }, text('Compare')]),
      {
        ...assistant(null),
        tool_calls: ['a', 'b'].map((id) => ({
          id,
          type: 'function',
          function: { name: 'sh', arguments: '{"cmd":"ls"}' },
        })),
      },
      { role: 'tool', tool_call_id: 'a', content: 'Saved.\n\nThe attachments follow in the next message.' },
      { role: 'tool', tool_call_id: 'b', content: 'The tool reported an error.\n\nNo such file' },
      user([text('Attached to the result of sh (a):'), PNG_PART, text('Go')]),
    ]);
  });

  test('gives documents as text, and a PDF only to a backend that reads it', () => {
    const plain = { type: 'document', title: 'Notes', source: { type: 'text', data: 'Body' } };
    const pdf = { type: 'document', source: { type: 'base64', media_type: 'application/pdf', data: 'AAAA' } };
    const messages = [user([plain, pdf])];
    const local = ask({ messages });
    expect(local.chat.messages[0].content).toMatch(/^Notes\n\nBody\n\n\[Content of type "file" is missing/);
    expect(local.notes).toEqual([expect.stringContaining('`file`')]);
    expect(ask({ messages }, 'openai').chat.messages[0].content.at(-1)).toEqual({
      type: 'file',
      file: { filename: 'document.pdf', file_data: 'data:application/pdf;base64,AAAA' },
    });
  });

  test.each([
    ['generic', { reasoning_content: 'plan' }, {}],
    ['vllm', { reasoning: 'plan', reasoning_content: 'plan' }, {}],
    ['ollama', { reasoning: 'plan' }, {}],
    ['deepseek', { reasoning_content: 'plan' }, { reasoning_content: '' }],
    ['openai', {}, {}],
  ])('replays reasoning as %s reads it', (kind, withThought, without) => {
    const thought = { type: 'thinking', thinking: 'plan', signature: '' };
    const messages = [user('1'), assistant([thought, text('x')]), user('2'), assistant('y'), user('3')];
    const [, first, , second] = ask({ messages }, kind).chat.messages;
    expect(first).toEqual({ ...assistant('x'), ...withThought });
    expect(second).toEqual({ ...assistant('y'), ...without });
  });

  test.each([
    [{}, undefined],
    [{ thinking: { type: 'adaptive' } }, undefined],
    [{ thinking: { type: 'disabled' }, output_config: { effort: 'high' } }, 'none'],
    [{ thinking: { type: 'enabled', budget_tokens: 1024 } }, 'low'],
    [{ thinking: { type: 'enabled', budget_tokens: 10_000 } }, 'medium'],
    [{ thinking: { type: 'enabled', budget_tokens: 31_999 } }, 'high'],
    [{ output_config: { effort: 'max' } }, 'xhigh'],
  ])('with %j asks for the effort %s', (fields, effort) => {
    expect(ask(fields, 'openrouter').chat.reasoning?.effort).toBe(effort);
  });

  test('tells an engine of any level but the default, which Claude Code always sends', () => {
    const sent = (effort) => ask({ output_config: { effort } }, 'vllm').chat.reasoning_effort;
    expect(['low', 'high', 'max'].map(sent)).toEqual(['low', undefined, 'high']);
  });

  test('switches thinking off where a forced tool needs that', () => {
    const fields = { tools: [SH], tool_choice: { type: 'tool', name: 'sh' }, output_config: { effort: 'high' } };
    const { chat } = ask(fields, 'deepseek');
    expect(chat.tool_choice).toEqual({ type: 'function', function: { name: 'sh' } });
    expect([chat.thinking, chat.reasoning_effort]).toEqual([{ type: 'disabled' }, undefined]);
  });

  test("follows the rules of OpenAI's reasoning models, and notes what that costs", () => {
    const { chat, notes } = ask({ tools: [SH], temperature: 1 }, 'openai', 'gpt-5.6');
    expect(Object.keys(chat).sort()).toEqual([
      'max_completion_tokens',
      'messages',
      'model',
      'reasoning_effort',
      'tools',
    ]);
    expect(chat.reasoning_effort).toBe('none');
    expect(notes).toEqual([expect.stringContaining('`temperature`')]);
  });

  test('asks for a schema, in the prompt where the backend takes none', () => {
    const fields = { output_config: { format: { type: 'json_schema', schema: SCHEMA } } };
    expect(ask(fields).chat.response_format).toEqual({
      type: 'json_schema',
      json_schema: { name: 'answer', schema: SCHEMA },
    });
    const { chat, notes } = ask(fields, 'deepseek');
    expect(chat.response_format).toEqual({ type: 'json_object' });
    expect(chat.messages[0]).toEqual({ role: 'system', content: expect.stringContaining(JSON.stringify(SCHEMA)) });
    expect(notes).toHaveLength(1);
  });

  test('has a final assistant turn continued, or notes that it may not be', () => {
    const messages = [user('hi'), assistant('{')];
    expect(ask({ messages }, 'vllm').chat).toMatchObject({
      continue_final_message: true,
      add_generation_prompt: false,
    });
    expect(ask({}, 'vllm').chat.continue_final_message).toBeUndefined();
    expect(ask({ messages }).notes).toEqual([expect.stringContaining('final assistant turn')]);
  });

  test('leaves a hosted tool out with a note, and refuses to have it forced', () => {
    const tools = [SH, { type: 'web_search_20250305', name: 'web_search' }];
    const { chat, notes } = ask({ tools });
    expect(chat.tools).toHaveLength(1);
    expect(notes).toEqual([expect.stringContaining('hosted tool `web_search_20250305`')]);
    expect(() => ask({ tools, tool_choice: { type: 'tool', name: 'web_search' } })).toThrow(/`native`/);
  });

  test.each([
    [{ messages: undefined }, '`messages` is required.'],
    [{ messages: [] }, 'no message'],
    [{ messages: [{ role: 'tool', content: '' }] }, '`messages[0].role` must be'],
    [{ messages: [user(5)] }, '`messages[0].content` must be a string or an array.'],
    [{ messages: [user([{ type: 'text' }])] }, '`messages[0].content[0].text` is required.'],
    [{ messages: [assistant([{ ...USE, input: 'ls' }])] }, '`messages[0].content[0].input` must be an object.'],
    [{ messages: [user([{ type: 'image', source: { type: 'file', file_id: 'f' } }])] }, '`native`'],
    [{ max_tokens: '5' }, '`max_tokens` must be a whole number.'],
    [{ tools: [{ input_schema: SCHEMA }] }, '`tools[0].name` is required.'],
    [{ tools: [SH], tool_choice: { type: 'tool', name: 'rm' } }, '`rm`, which `tools` does not declare'],
  ])('with %j is refused', (fields, message) => {
    expect(() => ask(fields)).toThrow(message);
  });
});

describe('an answer', () => {
  const answer = (events, fields) => JSON.parse(ask(fields).encodeWhole(events));

  test('counts the cache apart from the input, and all reasoning as output', () => {
    const input = { prompt_tokens: 100, cached_tokens: 60, cache_write_tokens: 30 };
    const counts = { ...input, completion_tokens: 5, reasoning_tokens: 7, extra_output_tokens: 7 };
    expect(answer([{ type: 'usage', counts }]).usage).toEqual({
      input_tokens: 10,
      cache_read_input_tokens: 60,
      cache_creation_input_tokens: 30,
      output_tokens: 12,
      output_tokens_details: { thinking_tokens: 7 },
    });
    expect(answer([{ type: 'usage', counts: NO_COUNTS }]).usage.cache_read_input_tokens).toBeNull();
  });

  test.each([
    [{ reason: 'stop', stopSequence: 'END' }, 'stop_sequence', 'END'],
    [{ reason: 'stop', stopSequence: '<|im_end|>' }, 'end_turn', null],
    [{ reason: 'tool_calls' }, 'end_turn', null],
    [{ reason: 'content_filter' }, 'refusal', null],
  ])('that finishes with %j stops with %s', (finish, reason, sequence) => {
    expect(answer([{ type: 'finish', ...finish }], { stop_sequences: ['END'] })).toMatchObject({
      model: 'b/m',
      stop_reason: reason,
      stop_sequence: sequence,
    });
  });

  test('restores a name that chat could not take, and does not mend broken arguments', () => {
    const name = `mcp.${'long'.repeat(20)}`;
    const fields = { tools: [{ ...SH, name }] };
    const offered = ask(fields).chat.tools[0].function.name;
    expect(offered).toMatch(/^[\w-]{64}$/);
    const events = [
      { type: 'tool_call', call: 0, id: 'a', name: offered },
      { type: 'tool_arguments', call: 0, text: '{"cmd":"rm -r /tm' },
    ];
    expect(answer(events, fields).content).toEqual([
      { type: 'tool_use', id: 'a', name, input: { invalid_arguments: '{"cmd":"rm -r /tm' } },
    ]);
  });
});
