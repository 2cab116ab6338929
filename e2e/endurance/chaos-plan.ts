export const PROTOCOLS = ['chat', 'messages', 'responses'] as const;
export type Protocol = (typeof PROTOCOLS)[number];

/** `edited` and `passing` are the ones whose settings change while requests run. */
const BACKENDS = ['translated', 'native', 'conducted', 'capped', 'paid', 'edited', 'passing'] as const;

/** In requests per thousand; the rest are answered well and read at once. */
const FAULTS = {
  reset_before_answer: 5,
  reset_in_answer: 15,
  ends_early: 15,
  stalls_before_answer: 2,
  stalls_in_answer: 3,
  garbage_frame: 15,
  garbage_body: 10,
  error_status: 10,
  error_frame: 15,
  empty_turn: 10,
  split_bytes: 30,
  slow_reader: 3,
  leaves_before_answer: 15,
  leaves_in_answer: 25,
  bad_request: 10,
};
export type Fault = keyof typeof FAULTS | 'none';

export interface Plan {
  /** Sent as the token limit, by which the request's row is found even when no answer was read. */
  number: number;
  protocol: Protocol;
  backend: (typeof BACKENDS)[number];
  stream: boolean;
  fault: Fault;
}

export function planOf(number: number, random: () => number): Plan {
  const pick = <Item>(items: readonly Item[]) => items[Math.floor(random() * items.length)];
  let lot = random() * 1000;
  const [fault] = Object.entries(FAULTS).find(([, share]) => {
    lot -= share;
    return lot < 0;
  }) ?? ['none'];
  return { number, protocol: pick(PROTOCOLS), backend: pick(BACKENDS), stream: random() < 0.8, fault: fault as Fault };
}

export const PATHS = { chat: '/v1/chat/completions', messages: '/v1/messages', responses: '/v1/responses' };

const parameters = { type: 'object', properties: {} };
const TOOLS = {
  chat: { type: 'function', function: { name: 'ls', parameters } },
  messages: { name: 'ls', input_schema: parameters },
  responses: { type: 'function', name: 'ls', parameters },
};

export function bodyOf({ number, protocol, backend, stream, fault }: Plan, tag: number): string {
  const messages = [{ role: 'user', content: `Request #${tag}.` }];
  const fields =
    protocol === 'responses' ? { input: messages, max_output_tokens: number } : { messages, max_tokens: number };
  const body = JSON.stringify({ model: `${backend}/m`, stream, tools: [TOOLS[protocol]], ...fields });
  return fault === 'bad_request' ? body.slice(0, -5) : body;
}

/** What a good answer says. It differs for each request, so that streams which get mixed up show. */
export function wordsOf({ number, fault }: Plan): string[] {
  if (fault === 'empty_turn') return [];
  const filler = fault === 'slow_reader' ? Array.from({ length: 40 }, (_, at) => ` ${at}`.padEnd(16_000, 'é')) : [];
  return ['Grüße 🙂', ` to ${number}`, ...filler, '.'];
}
