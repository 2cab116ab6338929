import { NO_KEY } from '../../proxy-core/contract/connect';
import { shellWord } from '../../proxy-core/contract/shell-word';

interface SnippetInput {
  origin: string;
  model: string;
  keyNeeded: boolean;
}

/** A JSON string is also a string of Python and of JavaScript. */
const literal = JSON.stringify;
const keyOf = ({ keyNeeded }: SnippetInput): string => (keyNeeded ? 'YOUR_KEY' : NO_KEY);

const MESSAGES = [{ role: 'user', content: 'Hello' }];

const openaiPython = (input: SnippetInput) => `from openai import OpenAI

client = OpenAI(base_url=${literal(`${input.origin}/v1`)}, api_key="${keyOf(input)}")
answer = client.chat.completions.create(
    model=${literal(input.model)},
    messages=[{"role": "user", "content": "Hello"}],
)
print(answer.choices[0].message.content)`;

const openaiJavaScript = (input: SnippetInput) => `import OpenAI from "openai";

const client = new OpenAI({ baseURL: ${literal(`${input.origin}/v1`)}, apiKey: "${keyOf(input)}" });
const answer = await client.chat.completions.create({
  model: ${literal(input.model)},
  messages: [{ role: "user", content: "Hello" }],
});
console.log(answer.choices[0].message.content);`;

const anthropicPython = (input: SnippetInput) => `from anthropic import Anthropic

client = Anthropic(base_url=${literal(input.origin)}, api_key="${keyOf(input)}")
answer = client.messages.create(
    model=${literal(input.model)},
    max_tokens=1024,
    messages=[{"role": "user", "content": "Hello"}],
)
print(answer.content[-1].text)`;

const anthropicJavaScript = (input: SnippetInput) => `import Anthropic from "@anthropic-ai/sdk";

const client = new Anthropic({ baseURL: ${literal(input.origin)}, apiKey: "${keyOf(input)}" });
const answer = await client.messages.create({
  model: ${literal(input.model)},
  max_tokens: 1024,
  messages: [{ role: "user", content: "Hello" }],
});
console.log(answer.content.at(-1).text);`;

const openWebUi = (input: SnippetInput) => `OPENAI_API_BASE_URL=${shellWord(`${input.origin}/v1`)} \\
OPENAI_API_KEY=${keyOf(input)} \\
open-webui serve`;

const curl = (input: SnippetInput) =>
  [
    `curl ${shellWord(`${input.origin}/v1/chat/completions`)}`,
    "-H 'Content-Type: application/json'",
    ...(input.keyNeeded ? [`-H 'Authorization: Bearer ${keyOf(input)}'`] : []),
    `-d ${shellWord(literal({ model: input.model, messages: MESSAGES }))}`,
  ].join(' \\\n  ');

export const SNIPPETS = {
  curl: { label: 'curl', write: curl, hint: null },
  'openai-python': { label: 'OpenAI Python', write: openaiPython, hint: null },
  'openai-js': { label: 'OpenAI JS', write: openaiJavaScript, hint: null },
  'anthropic-python': { label: 'Anthropic Python', write: anthropicPython, hint: null },
  'anthropic-js': { label: 'Anthropic JS', write: anthropicJavaScript, hint: null },
  'open-webui': {
    label: 'Open WebUI',
    write: openWebUi,
    hint: 'These count at its first start; later, add the connection in its admin settings. From Docker, the host is host.docker.internal.',
  },
};

export const connectCommand = (origin: string, model: string): string =>
  `tandem-dash connect opencode ${shellWord(`--model=${model}`)} --url ${shellWord(origin)} --key-file KEY_FILE`;
