import assert from 'node:assert/strict';
import type { Protocol } from './chaos-plan';

/** What a client makes of an answer. */
export interface Reading {
  failed: boolean;
  text: string;
}

const GRAMMARS: Record<Protocol, RegExp> = {
  chat: /^(chunk )*(finish (chunk )?|(finish )?error )done $/,
  messages:
    /^(message_start (content_block_start (content_block_delta )*content_block_stop )*message_delta message_stop |(message_start (content_block_\w+ )*)?error )$/,
  responses: /^response\.created (response\.(?!created|completed|failed)\S+ )*response\.(completed|failed) $/,
};

/** Throws unless the text is whole frames in an order that the protocol allows, with one ending. */
export function readStream(protocol: Protocol, stream: string): Reading {
  assert.ok(stream.endsWith('\n\n'), 'a broken-off frame');
  let order = '';
  let text = '';
  for (const frame of stream.slice(0, -2).split('\n\n')) {
    const [, name, data] = /^(?:event: (.*)\n)?data: (.*)$/.exec(frame) ?? assert.fail(`a malformed frame: ${frame}`);
    const payload = data === '[DONE]' ? null : JSON.parse(data);
    assert.equal(name, payload?.type, 'the name of an event');
    const choice = payload?.choices?.[0];
    const chatKind = payload?.error ? 'error' : choice?.finish_reason ? 'finish' : 'chunk';
    order += `${payload ? (name ?? chatKind) : 'done'} `;
    text +=
      choice?.delta.content ?? payload?.delta?.text ?? (name === 'response.output_text.delta' ? payload.delta : '');
  }
  assert.ok(GRAMMARS[protocol].test(order), `frames out of order: ${order}`);
  return { failed: /error |failed /.test(order), text };
}

export function readWhole(protocol: Protocol, status: number, json: string): Reading {
  const body = JSON.parse(json);
  if (status !== 200) {
    assert.ok(body.error.message, 'an error without a message');
    return { failed: true, text: '' };
  }
  if (protocol === 'chat') return { failed: false, text: body.choices[0].message.content ?? '' };
  const parts = protocol === 'messages' ? body.content : body.output.flatMap(({ content }) => content);
  return { failed: false, text: parts.map(({ text }) => text).join('') };
}
