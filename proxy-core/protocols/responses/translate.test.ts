import { describe, expect, test } from 'vitest';
import { payloadsOf } from '../../testing/sdk-clients';
import { translated } from '../../testing/translated';
import { translateResponses } from './translate';

const ask = (fields, ...target) => translated(translateResponses, { model: 'b/m', input: 'hi', ...fields }, ...target);
const message = (role, text) => ({ type: 'message', role, content: [{ type: 'input_text', text }] });
const fn = (name) => ({ type: 'function', name, parameters: { type: 'object' } });
const namespace = (name, ...tools) => ({ type: 'namespace', name, description: `About ${name}.`, tools });
const offered = ({ chat }) => chat.tools.map((tool) => tool.function.name);

const callTo = (name, args) => [
  { type: 'tool_call', call: 0, id: 'new', name },
  ...[...args].map((text) => ({ type: 'tool_arguments', call: 0, text })),
];
const itemOf = (translation, events) => JSON.parse(translation.encodeWhole(events)).output[0];

describe('a request', () => {
  test('carries its settings and nothing that chat does not know', () => {
    const format = { name: 'title', schema: { type: 'object' }, strict: true };
    const fields = {
      instructions: 'A',
      input: [message('developer', 'B'), { role: 'user', content: 'hi' }, message('developer', 'C')],
      tools: [{ ...fn('sh'), strict: true }],
      tool_choice: { type: 'function', name: 'sh' },
      parallel_tool_calls: false,
      max_output_tokens: 50,
      top_p: 0.5,
      text: { format: { type: 'json_schema', ...format } },
      reasoning: { effort: 'minimal', summary: 'auto' },
      previous_response_id: null,
      store: false,
      include: ['reasoning.encrypted_content'],
      client_metadata: { a: 'b' },
    };
    expect(ask(fields, 'openrouter').chat).toEqual({
      model: 'm',
      messages: [
        { role: 'system', content: 'A\n\nB' },
        { role: 'user', content: 'hi\n\nC' },
      ],
      tools: [{ type: 'function', function: { name: 'sh', parameters: { type: 'object' }, strict: true } }],
      tool_choice: { type: 'function', function: { name: 'sh' } },
      parallel_tool_calls: false,
      max_tokens: 50,
      top_p: 0.5,
      response_format: { type: 'json_schema', json_schema: format },
      reasoning: { effort: 'low' },
    });
  });

  test('makes one assistant message of a turn, with arguments that any backend can parse', () => {
    const image = { type: 'input_image', image_url: 'data:image/png;base64,AAAA', detail: 'original' };
    const input = [
      { type: 'reasoning', summary: [{ text: 'short' }], content: [{ type: 'reasoning_text', text: 'plan' }] },
      { role: 'assistant', content: [{ type: 'output_text', text: 'On it.' }] },
      { type: 'function_call', call_id: 'a', name: 'sh', arguments: '{"cmd": "l' },
      { type: 'custom_tool_call', call_id: 'b', name: 'patch', namespace: 'fs', input: 'a\nb' },
      { type: 'function_call', call_id: 'c', name: 'look', arguments: '' },
      { type: 'function_call_output', call_id: 'a', output: 'Bad arguments' },
      { type: 'custom_tool_call_output', call_id: 'b', output: 'Done' },
      { type: 'function_call_output', call_id: 'c', output: [image] },
    ];
    const [turn, ...rest] = ask({ input }).chat.messages;
    expect(turn).toMatchObject({ content: 'On it.', reasoning_content: 'plan' });
    expect(turn.tool_calls.map((call) => call.function)).toEqual([
      { name: 'sh', arguments: '{"invalid_arguments":"{\\"cmd\\": \\"l"}' },
      { name: 'fs__patch', arguments: '{"input":"a\\nb"}' },
      { name: 'look', arguments: '{}' },
    ]);
    expect(rest).toMatchObject([
      { tool_call_id: 'a', content: 'Bad arguments' },
      { tool_call_id: 'b', content: 'Done' },
      { tool_call_id: 'c' },
      { role: 'user', content: [{ type: 'text' }, { image_url: { url: image.image_url, detail: 'high' } }] },
    ]);
  });

  test('notes each thing that it leaves out, once', () => {
    const translation = ask({
      input: [message('user', 'hi'), { type: 'web_search_call' }, { type: 'web_search_call' }],
      tools: [fn('sh'), { type: 'web_search' }, { type: 'tool_search', execution: 'server' }],
      reasoning: { effort: 'heroic' },
    });
    expect(offered(translation)).toEqual(['sh']);
    const named = translation.notes.map((note) => /`(.*)`/.exec(note)[1]);
    expect(named).toEqual(['web_search', 'tool_search', 'web_search_call', 'heroic']);
  });

  test.each([
    ['generic', 'high', []],
    ['vllm', 'high', []],
    ['sglang', 'high', []],
    ['ollama', undefined, [expect.stringContaining('effort `high`')]],
  ])('carries a level of effort to %s, or notes that it cannot', (kind, level, notes) => {
    const translation = ask({ reasoning: { effort: 'high' } }, kind);
    expect([translation.chat.reasoning_effort, translation.notes]).toEqual([level, notes]);
  });

  test('offers only the allowed tools', () => {
    const choice = { type: 'allowed_tools', mode: 'required', tools: [{ type: 'function', name: 'b' }] };
    const translation = ask({ tools: [fn('a'), namespace('n', fn('b'))], tool_choice: choice });
    expect([offered(translation), translation.chat.tool_choice]).toEqual([['n__b'], 'required']);
  });

  test.each([
    [{ previous_response_id: 'resp_1' }, /`previous_response_id`.*stores no responses.*`native`/],
    [{ conversation: { id: 'conv_1' } }, /`conversation`.*`native`/],
    [{ prompt: { id: 'p' } }, /`prompt`.*`native`/],
    [{ background: true }, /`background`.*`native`/],
    [{ input: [{ id: 'msg_1' }] }, /`item_reference` item at `input\[0\]`.*`native`/],
    [{ input: [{ type: 'compaction', encrypted_content: 'x' }] }, /`compaction`.*`native`/],
    [{ input: [{ role: 'user', content: [{ type: 'input_image', file_id: 'f' }] }] }, /file_id`.*`native`/],
    [{ tools: [{ type: 'web_search' }], tool_choice: { type: 'web_search' } }, /`web_search`.*`native`/],
    [{ tools: [{ type: 'web_search' }], tool_choice: 'required' }, /hosted tools are left out.*`native`/],
    [{ input: undefined }, /no message/],
    [{ input: [{ type: 'function_call', name: 'sh', arguments: '{}' }] }, /`input\[0\].call_id` is required/],
    [{ tools: [{ type: 'function', function: { name: 'sh' } }] }, /`tools\[0\].name` is required/],
    [{ text: { format: { type: 'json_schema' } } }, /`text.format.schema` is required/],
    [{ temperature: 'warm' }, /`temperature` must be a number/],
  ])('with %j is refused', (fields, why) => {
    expect(() => ask(fields)).toThrow(why);
  });
});

describe("Codex's tools", () => {
  test('keep apart when their flat names collide', () => {
    const translation = ask({ tools: [fn('a__b'), namespace('a', fn('b')), namespace('c', fn('b'))] });
    const called = offered(translation).map((name) => itemOf(translation, callTo(name, '{}')));
    expect(called.map((item) => [item.namespace, item.name])).toEqual([
      [undefined, 'a__b'],
      ['a', 'b'],
      ['c', 'b'],
    ]);
  });

  test('are found by their bare name where only one has it', () => {
    const translation = ask({ tools: [namespace('a', fn('one'), fn('both')), namespace('b', fn('both'))] });
    expect(itemOf(translation, callTo('one', '{}'))).toMatchObject({ name: 'one', namespace: 'a' });
    expect(itemOf(translation, callTo('both', '{}'))).not.toHaveProperty('namespace');
  });

  test('include a search, whose finds are offered from then on', () => {
    const tools = [{ type: 'tool_search', execution: 'client', parameters: { type: 'object' } }];
    const search = itemOf(ask({ tools }), callTo('tool_search', '{"query":"mail"}'));
    expect(search).toMatchObject({ type: 'tool_search_call', execution: 'client', arguments: { query: 'mail' } });
    const found = { type: 'tool_search_output', call_id: search.call_id, tools: [namespace('mail', fn('send'))] };
    const next = ask({ tools, input: [search, found] });
    expect(offered(next)).toEqual(['tool_search', 'mail__send']);
    expect(next.chat.messages[1]).toMatchObject({ role: 'tool', content: expect.stringContaining('mail__send') });
  });

  const format = { type: 'grammar', syntax: 'lark', definition: 'start: /.+/' };
  const custom = ask({ tools: [{ type: 'custom', name: 'patch', description: 'Edits.', format }] });

  test("show the model a custom tool's grammar", () => {
    expect(custom.chat.tools[0].function.description).toMatch(/^Edits\..*lark grammar:\nstart: \/\.\+\/$/s);
  });

  test.each([
    ['{ "input": "a\\n\\"\\\\u\\u00e9\\ud83d\\ude00" }', ['a', '\n', '"', '\\', 'u', 'é', '😀']],
    ['{"patch":"abc"}', ['abc']],
    ['*** raw', ['*** raw']],
  ])('stream the input of %s', (args, deltas) => {
    const encoder = custom.streamEncoder();
    const events = payloadsOf(
      callTo('patch', args).reduce((all, event) => all + encoder.push(event), '') + encoder.end(),
    );
    expect(events.flatMap((event) => event.delta ?? [])).toEqual(deltas);
    expect(events.at(-2).item).toMatchObject({ type: 'custom_tool_call', input: deltas.join('') });
  });

  test('get no runnable input from a call that was cut off', () => {
    const events = [...callTo('patch', '{"input":"remove(a'), { type: 'finish', reason: 'length' }];
    expect(JSON.parse(custom.encodeWhole(events))).toMatchObject({
      status: 'incomplete',
      incomplete_details: { reason: 'max_output_tokens' },
      output: [{ status: 'incomplete', input: '{"input":"remove(a' }],
      usage: null,
    });
  });
});

test('a large integer in a schema keeps its digits upstream and in the echo', () => {
  const request =
    '{"input":"hi","tools":[{"type":"function","name":"f","parameters":{"maximum":9223372036854775807}}]}';
  const { body, streamEncoder, encodeWhole } = translated(translateResponses, request);
  const failed = streamEncoder().end({ status: 502, code: 'upstream_error', message: 'Gone.' });
  for (const sent of [body.toString(), encodeWhole([]), ...`${streamEncoder().end()}${failed}`.trim().split('\n\n')]) {
    expect(sent).toContain('{"maximum":9223372036854775807}');
  }
});
