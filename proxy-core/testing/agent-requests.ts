import type { JsonObject } from '../protocols/json';

// Made-up requests in the shapes that Claude Code and Codex send: instructions, tools, then a call and a result a turn.

export interface AgentSession {
  turns: number;
  tools: number;
}

const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

const prose = (lines: number, topic: string): string =>
  times(lines, (line) => `- Point ${line} on ${topic}: read the file first — then change only what's asked.`).join(
    '\n',
  );

const code = (lines: number, turn: number): string =>
  times(lines, (line) => `${line}\t  const value${turn} = lookup("key-${line}", { depth: ${line % 7} });`).join('\n');

function schema(tool: number): JsonObject {
  const fields = ['path', 'before', 'after', 'reason'];
  const properties = fields.map((field) => [field, { type: 'string', description: `The ${field} for tool ${tool}.` }]);
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: ['path'],
    additionalProperties: false,
  };
}

/** Every third turn edits a file; the others read one. */
function turnOf(turn: number) {
  const edits = turn % 3 === 0;
  const path = `src/module-${turn}.ts`;
  return {
    id: `call_${String(turn).padStart(24, '0')}`,
    thought: prose(4, path),
    remark: `Next is ${path}.`,
    input: edits ? { path, before: code(8, turn), after: code(12, turn) } : { path },
    result: edits ? `Changed ${path}.` : code(60, turn),
  };
}

export function messagesRequest({ turns, tools }: AgentSession): JsonObject {
  const text = (words: string) => ({ type: 'text', text: words });
  const history = times(turns, turnOf).flatMap(({ id, thought, remark, input, result }, turn) => [
    {
      role: 'assistant',
      content: [
        { type: 'thinking', thinking: thought, signature: '' },
        text(remark),
        { type: 'tool_use', id, name: 'tool_0', input },
      ],
    },
    {
      role: 'user',
      content: [
        {
          type: 'tool_result',
          tool_use_id: id,
          content: result,
          cache_control: turn === turns - 1 ? { type: 'ephemeral' } : undefined,
        },
      ],
    },
  ]);
  return {
    model: 'm',
    system: [text(`x-anthropic-billing-header: cch=${turns};`), text(prose(tools * 8, 'conduct'))],
    messages: [
      { role: 'user', content: [text('Fix the failing test.')] },
      { role: 'system', content: turns % 2 ? 'Today is Monday.' : [text('Today is Monday.')] },
      ...history,
    ],
    tools: times(tools, (tool) => ({
      name: `tool_${tool}`,
      description: prose(16, 'use'),
      input_schema: schema(tool),
    })),
    max_tokens: 32_000,
    thinking: { type: 'adaptive' },
    output_config: { effort: 'high' },
    stream: true,
  };
}

export function responsesRequest({ turns, tools }: AgentSession): JsonObject {
  const message = (role: string, type: string, text: string) => ({ type: 'message', role, content: [{ type, text }] });
  const history = times(turns, turnOf).flatMap(({ id, thought, remark, input, result }) => [
    { type: 'reasoning', summary: [], content: [{ type: 'reasoning_text', text: thought }], encrypted_content: null },
    message('assistant', 'output_text', remark),
    { type: 'function_call', call_id: id, name: 'tool_0', arguments: JSON.stringify(input) },
    { type: 'function_call_output', call_id: id, output: result },
  ]);
  const functions = times(tools, (tool) => ({
    type: 'function',
    name: `tool_${tool}`,
    description: prose(16, 'use'),
    parameters: schema(tool),
    strict: false,
  }));
  return {
    model: 'm',
    input: [
      message('developer', 'input_text', prose(tools * 8, 'conduct')),
      message('user', 'input_text', 'Fix the failing test.'),
      ...history,
    ],
    tools: [
      ...functions.slice(0, tools / 2),
      { type: 'namespace', name: 'extra', description: 'More tools.', tools: functions.slice(tools / 2) },
      { type: 'custom', name: 'patch', format: { type: 'grammar', syntax: 'lark', definition: 'start: /.+/' } },
      { type: 'web_search' },
    ],
    tool_choice: 'auto',
    parallel_tool_calls: true,
    reasoning: { effort: 'medium' },
    store: false,
    stream: true,
  };
}
