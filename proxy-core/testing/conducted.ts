import { randomUUID } from 'node:crypto';
import type { JournalRow } from '../contract/journal';
import type { Page } from '../contract/ledger';
import type { FeatureSwitches } from '../contract/switches';
import type { JsonObject } from '../protocols/json';
import { DONE, delta, finish, usageFrame } from './chat-frames';
import { type ClientView, type Protocol, readAsClient } from './client-view';
import type { Answer, Step } from './fake-engine';
import { startEngine, startTestProxy, type TestProxyOptions } from './test-proxy';

export const PROTOCOLS: readonly Protocol[] = ['chat', 'messages', 'responses'];
/** Switches under which no question is asked and nothing is added to a turn. */
const GUARDS_ONLY: FeatureSwitches = {
  class: 'off',
  effort: 'off',
  packages: 'off',
  states: 'off',
  memory: 'off',
};
export const ROLE = delta({ role: 'assistant' });

/** A whole stream: the role, `steps`, and an ending with usage. */
export function streamOf(steps: readonly Step[], reason = 'stop', usage: [number, number] = [50, 2]): Answer {
  return { steps: [ROLE, ...steps, finish(reason), usageFrame(...usage), DONE] };
}

/** The same answer under another chunk id, as a second request gets. */
export function renamed(answer: Answer, id: string): Answer {
  const steps = [...(answer.steps ?? [])];
  return { steps: steps.map((step) => (typeof step === 'string' ? step.replace('"id":"c1"', `"id":"${id}"`) : step)) };
}

const parameters = { type: 'object', properties: { dir: { type: 'string' } }, required: ['dir'] };
const messages = [{ role: 'user', content: 'List the sources.' }];

/** One request with the tool `ls`, as each protocol words it. */
export const REQUESTS = {
  chat: { path: '/v1/chat/completions', messages, tools: [{ type: 'function', function: { name: 'ls', parameters } }] },
  messages: {
    path: '/v1/messages',
    messages,
    max_tokens: 32_000,
    thinking: { type: 'adaptive' },
    tools: [{ name: 'ls', input_schema: parameters }],
  },
  responses: { path: '/v1/responses', input: messages, tools: [{ type: 'function', name: 'ls', parameters }] },
};

interface ConductedOptions extends Omit<TestProxyOptions, 'backends'> {
  /** By id, the fields that differ from a vLLM with the conductor on. All share one engine. */
  backends?: Record<string, JsonObject>;
  monitor?: JsonObject;
  /** The switches of the model `m`. */
  features?: FeatureSwitches;
}

interface Asking {
  backend?: string;
  body?: JsonObject;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** The whole proxy in front of one fake engine, with the conductor on. */
export async function startConducted({
  backends = { box: {} },
  monitor,
  features = GUARDS_ONLY,
  ...options
}: ConductedOptions = {}) {
  const engine = await startEngine();
  const listed = Object.entries(backends).map(([id, fields]) => ({
    id,
    kind: 'vllm',
    url: engine.url,
    harness: 'on',
    ...fields,
  }));
  const proxy = await startTestProxy({ ...options, backends: listed });
  for (const { id } of listed) await proxy.api('PUT', `/v1/config/backends/${id}/models/m`, { features });
  if (monitor) {
    const { status, body } = await proxy.api('PUT', '/v1/conductor/documents/monitor', {
      value: monitor,
      note: 'Test',
    });
    if (status !== 200) throw new Error(`The monitor's settings were refused: ${JSON.stringify(body)}`);
  }

  /** Each request is a session of its own, unless a header says otherwise. */
  function send(protocol: Protocol, { backend = 'box', body, headers, signal }: Asking = {}): Promise<Response> {
    const { path, ...fields } = REQUESTS[protocol];
    const stream = body?.stream ?? true;
    const usage = protocol === 'chat' && stream && { stream_options: { include_usage: true } };
    const request = { model: `${backend}/m`, stream, ...usage, ...fields, ...body };
    return proxy.post(path, request, { headers: { 'x-session-id': randomUUID(), ...headers }, signal });
  }

  /** Oldest first. */
  async function journal(query = 'kind=monitor'): Promise<JournalRow[]> {
    return (await proxy.api<Page<JournalRow>>('GET', `/v1/conductor/journal?${query}`)).body.data.reverse();
  }

  async function ask(
    protocol: Protocol,
    asking?: Asking,
  ): Promise<ClientView & { raw: string; verdicts(): Promise<JournalRow[]> }> {
    const response = await send(protocol, asking);
    const raw = await response.text();
    const verdicts = () => journal(`kind=monitor&request_id=${response.headers.get('x-tandem-request-id')}`);
    return { ...(await readAsClient(protocol, raw)), raw, verdicts };
  }

  return { engine, proxy, send, ask, journal };
}
