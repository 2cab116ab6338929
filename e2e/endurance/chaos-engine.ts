import { setImmediate as nextTurn } from 'node:timers/promises';
import { sseData } from '../../proxy-core/protocols/sse';
import { completion, DONE, delta, finish, usageFrame } from '../../proxy-core/testing/chat-frames';
import { type Answer, type EngineRequest, HANG, RESET } from '../../proxy-core/testing/fake-engine';
import { PATHS, type Plan, PROTOCOLS, type Protocol, wordsOf } from './chaos-plan';

export const GARBAGE = 'data: {"choices":[{"delta\u0000\n\n';

const event = (type: string, fields: object = {}) => `event: ${type}\n${sseData({ type, ...fields })}`;
const USAGE = { input_tokens: 10, output_tokens: 2 };
const OVERLOADED = { type: 'overloaded_error', code: 'overloaded', message: 'Overloaded' };

interface Script {
  opening: string[];
  word(text: string): string;
  closing(text: string): string[];
  error: string;
  whole(text: string): object;
}

const message = (content: object[]) => ({ id: 'msg_1', type: 'message', role: 'assistant', content, usage: USAGE });
const response = (status: string, text?: string) => ({
  id: 'resp_1',
  object: 'response',
  status,
  output: text ? [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }] : [],
  usage: status === 'completed' ? USAGE : null,
});

const SCRIPTS: Record<Protocol, Script> = {
  chat: {
    opening: [delta({ role: 'assistant' })],
    word: (content) => delta({ content }),
    closing: () => [finish('stop'), usageFrame(10, 2), DONE],
    error: sseData({ error: OVERLOADED }),
    whole: (content) => completion({ content }),
  },
  messages: {
    opening: [
      event('message_start', { message: message([]) }),
      event('content_block_start', { index: 0, content_block: { type: 'text', text: '' } }),
    ],
    word: (text) => event('content_block_delta', { index: 0, delta: { type: 'text_delta', text } }),
    closing: () => [
      event('content_block_stop', { index: 0 }),
      event('message_delta', { delta: { stop_reason: 'end_turn' }, usage: USAGE }),
      event('message_stop'),
    ],
    error: event('error', { error: OVERLOADED }),
    whole: (text) => ({ ...message([{ type: 'text', text }]), stop_reason: 'end_turn' }),
  },
  responses: {
    opening: [event('response.created', { response: response('in_progress') })],
    word: (text) => event('response.output_text.delta', { output_index: 0, content_index: 0, delta: text }),
    closing: (text) => [event('response.completed', { response: response('completed', text) })],
    error: event('response.failed', { response: { ...response('failed'), error: OVERLOADED } }),
    whole: (text) => response('completed', text),
  },
};

/** Answers in whichever protocol it was asked, with the plan's fault. */
export function answerTo(request: EngineRequest, plan: Plan): Answer {
  const script = SCRIPTS[PROTOCOLS.find((protocol) => PATHS[protocol] === request.path)];
  const words = wordsOf(plan);
  const streams = request.body.stream === true;
  const whole = JSON.stringify(script.whole(words.join('')));
  const [head, tail] = streams
    ? [
        [...script.opening, ...words.slice(0, 1).map(script.word)],
        [...words.slice(1).map(script.word), ...script.closing(words.join(''))],
      ]
    : [[whole.slice(0, 40)], [whole.slice(40)]];
  const headers = { 'content-type': streams ? 'text/event-stream' : 'application/json' };

  switch (plan.fault) {
    case 'reset_before_answer':
      return { headers, steps: [RESET] };
    case 'reset_in_answer':
      return { headers, steps: [...head, tail[0].slice(0, 20), RESET] };
    case 'ends_early':
      return { headers, steps: [...head, tail[0].slice(0, 20)] };
    case 'stalls_before_answer':
    case 'leaves_before_answer':
      return { headers, steps: [HANG] };
    case 'stalls_in_answer':
    case 'leaves_in_answer':
      return { headers, steps: [...head, HANG] };
    case 'garbage_frame':
      return { headers, steps: [...head, GARBAGE, ...tail] };
    case 'garbage_body':
      return { headers, steps: ['<html>Bad gateway</html>'] };
    case 'error_status':
      return {
        status: [400, 429, 500, 503][plan.number % 4],
        headers: { 'retry-after': '0' },
        json: { error: OVERLOADED },
      };
    case 'error_frame':
      return streams ? { steps: [...head, script.error] } : { status: 500, json: { error: OVERLOADED } };
    case 'split_bytes':
      return { headers, steps: inPieces(Buffer.from([...head, ...tail].join('')), 23 + (plan.number % 100)) };
    default:
      return { headers, steps: [...head, ...tail] };
  }
}

function* inPieces(bytes: Buffer, size: number) {
  for (let at = 0; at < bytes.length; at += size) {
    yield bytes.subarray(at, at + size);
    yield () => nextTurn();
  }
}
