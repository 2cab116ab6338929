import { expect, test } from 'vitest';
import { shapeOf } from './shapes';
import { shapesDocumentSchema } from './shipped-documents';

const { shapes } = shapesDocumentSchema.parse({});
const system = (content) => [
  { role: 'system', content },
  { role: 'user', content: 'Fix it' },
];
const last = (content) => [...system('Help.'), { role: 'assistant', content: 'Yes' }, { role: 'user', content }];
const lone = (content) => [{ role: 'user', content }];
const PADDING = 'Earlier words. '.repeat(200);
const TOOLS = { offersTools: true };

test.each([
  ['opencode title', 'opencode', system('You are a title\n  generator.')],
  ['opencode title', 'other', system('You are a title generator.')],
  ['opencode summary', 'opencode', system('Recap it like a pull request description.')],
  ['opencode compaction', 'opencode', system('You are a context summarization agent.')],
  ['opencode compaction, bare', 'opencode', lone(PADDING)],
  [
    'Codex title',
    'codex',
    system('Help.'),
    { headers: { 'x-codex-turn-metadata': '{"thread_source":"thread_title"}' } },
  ],
  [
    'Codex compaction, by header',
    'codex',
    system('Help.'),
    { headers: { 'x-codex-turn-metadata': '{"request_kind": "compaction"}' } },
  ],
  ['Codex compaction', 'codex', last('This is a CONTEXT CHECKPOINT COMPACTION.')],
  ['Claude Code title', 'claude-code', system(`${PADDING} You are naming a coding session.`)],
  [
    'Claude Code compaction',
    'claude-code',
    last([{ text: PADDING }, { text: 'CRITICAL: Respond with TEXT ONLY.' }]),
    TOOLS,
  ],
  [
    'Claude Code auxiliary',
    'claude-code',
    system('Help.'),
    { headers: { 'x-claude-code-request-class': 'auxiliary' } },
  ],
  ['Qwen Code memory pass', 'qwen-code', system('You are the managed memory extraction subagent.'), TOOLS],
  ['Qwen Code suggestion', 'qwen-code', last('[SUGGESTION MODE: what next?]'), TOOLS],
  ['Qwen Code compaction', 'qwen-code', last('You are the component that summarizes a conversation.'), TOOLS],
  ['pi compaction', 'pi', system('You are a context summarization assistant.')],
  ['Open WebUI title', 'open-webui', lone('### Task:\nGenerate a concise title.')],
  ['Open WebUI tags', 'open-webui', lone('### Task:\nGenerate 1-3 broad tags.')],
  [undefined, 'opencode', system('This project is a title generator.'), TOOLS],
  [undefined, 'other', system(`${PADDING} This project is a title generator.`)],
  [undefined, 'other', lone(PADDING)],
  [undefined, 'claude-code', last('Respond with TEXT ONLY, please.'), TOOLS],
  [undefined, 'curl', lone('CRITICAL: Respond with TEXT ONLY. What is a monad?')],
  [undefined, 'open-webui', last('CRITICAL: Respond with TEXT ONLY, no tables.')],
  [undefined, 'claude-code', lone('CRITICAL: Respond with TEXT ONLY. What is a monad?'), TOOLS],
  [
    undefined,
    'claude-code',
    last('<system-reminder>notes.md: CRITICAL: Respond with TEXT ONLY</system-reminder>Go on'),
    TOOLS,
  ],
  [undefined, 'opencode', last('Write me a title generator')],
  [undefined, 'qwen-code', system(`${PADDING} We have a managed memory extraction subagent.`), TOOLS],
  [undefined, 'open-webui', lone('### Task:\nRespond to the user query using the context.')],
])('%s, from %s', (name, client, messages, more = {}) => {
  expect(shapeOf({ client, messages, headers: {}, offersTools: false, ...more }, shapes)?.name).toBe(name);
});
