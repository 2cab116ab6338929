import { messageText } from '../conductor/turn-facts';
import type { NotesView } from '../contract/memory';
import { asArray, asObject, type JsonObject } from '../protocols/json';
import { completion, delta } from './chat-frames';
import type { Protocol } from './client-view';
import { startConducted, streamOf } from './conducted';
import type { Answer } from './fake-engine';

export function block(title: string, body: string, attributes = 'op="add" scope="user" kind="rule"'): string {
  return `<tandem_memory ${attributes}>\ntitle: ${title}\n\n${body}\n</tandem_memory>`;
}

/** In frames of seven characters, which split every tag. */
const saying = (text: string): Answer => streamOf((text.match(/.{1,7}/gs) ?? []).map((content) => delta({ content })));

interface Saying {
  /** The model's. */
  answer?: string;
  protocol?: Protocol;
  backend?: string;
  headers?: Record<string, string>;
  body?: JsonObject;
}

/** The whole proxy with the conductor on, and a model that says what it is told to. */
export async function startRemembering(options?: Parameters<typeof startConducted>[0]) {
  const conducted = await startConducted({ features: {}, ...options });
  const { engine, proxy } = conducted;
  const model = { answer: 'Done.', writer: (): Answer => ({ json: completion({ content: 'NONE' }) }) };
  const isWriter = ({ bytes }: { bytes: Buffer }) => bytes.includes('The conversation has paused');
  engine.script = (request) => {
    if (request.body.stream) return saying(model.answer);
    return isWriter(request) ? model.writer() : { json: completion({ content: model.answer }) };
  };

  /** One turn: what the client read, and all the text that the model was sent. */
  async function say(
    said: string | JsonObject[],
    { answer = 'Done.', protocol = 'chat', body, ...asking }: Saying = {},
  ) {
    model.answer = answer;
    const messages = typeof said === 'string' ? [{ role: 'user', content: said }] : said;
    const history = protocol === 'responses' ? { input: messages } : { messages };
    const view = await conducted.ask(protocol, { ...asking, body: { ...history, ...body } });
    const request = engine.requests.findLast((sent) => sent.body.stream);
    const sent = asArray(request?.body.messages).map(asObject);
    return { ...view, request, sent, prompt: sent.map(messageText).join('\n') };
  }

  const path = (owner: string) => `/v1/conductor/memory/${owner}/notes`;
  return {
    ...conducted,
    model,
    say,
    writerRequests: () => engine.requests.filter(isWriter),
    notes: async (owner = 'local') => (await proxy.api<NotesView>('GET', path(owner))).body.data,
    addNote: async (fields: JsonObject) => (await proxy.api('POST', path('local'), fields)).body,
    accept: (id: unknown) => proxy.api('PATCH', `${path('local')}/${id}`, { status: 'accepted' }),
  };
}
