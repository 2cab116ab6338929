import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as tick } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ENDPOINT_FACTS } from '../protocols/endpoints';
import { startEngine, startTestProxy } from '../testing/test-proxy';
import { AnswerReader } from './answer-reader';

const folder = process.env.TEST_DATA_DIR && join(process.env.TEST_DATA_DIR, 'streams');
const recordings = (folder ? JSON.parse(readFileSync(join(folder, 'index.json'), 'utf8')) : []).map((entry) => ({
  ...entry,
  bytes: readFileSync(join(folder, entry.file)),
  stream: entry.file.endsWith('.sse'),
}));

// Tokens that these services state only in `iterations`, `timings` or `total_tokens`.
const COUNTED_ELSEWHERE = {
  'anthropic-messages-compaction.sse': { prompt_tokens: 55_377, cached_tokens: 55_096, completion_tokens: 91 },
  'llamacpp-chat-reasoning-tool.sse': { cached_tokens: 138 },
  'llamacpp-chat-length-no-usage.sse': { prompt_tokens: 23, cached_tokens: 0, completion_tokens: 16 },
  'xai-chat-reasoning-parallel-tools.sse': { extra_output_tokens: 266 },
  'gemini-chat-tool-empty-id.json': { reasoning_tokens: 62, extra_output_tokens: 62 },
};

// What the client gets when it is not the recording with its own status.
const FAILURES = {
  'openai-responses-failed-quota.sse': { status: 429, error: 'insufficient_quota', reworded: true },
  'openrouter-chat-error-with-200.json': { status: 400, error: 'upstream_error' },
  'groq-chat-error-mid-stream.sse': { status: 200, error: 'tool_use_failed', ending: 'data: [DONE]\n\n' },
  'openrouter-chat-length-then-error.sse': { status: 200, error: 'upstream_error' },
  'openai-chat-error-404.json': { status: 404, error: 'model_not_found' },
  'anthropic-messages-error-400-too-long.json': { status: 400, error: 'invalid_request_error' },
  'mistral-chat-error-422.json': { status: 422, error: 'upstream_error' },
};

function expectedCounts({ file, expect: { finish_reason, text_sha256, tool_calls, ...counts } }) {
  return { extra_output_tokens: null, ...counts, ...COUNTED_ELSEWHERE[file] };
}

function cut(bytes, sizes) {
  const pieces = [];
  for (let at = 0, turn = 0; at < bytes.length; at += sizes[turn++ % sizes.length]) {
    pieces.push(bytes.subarray(at, at + sizes[turn % sizes.length]));
  }
  return pieces;
}

describe.skipIf(!folder)('answers recorded from real services', () => {
  test('pass unchanged and give their counts', async () => {
    const engine = await startEngine();
    const proxy = await startTestProxy({
      backends: [{ id: 'b', kind: 'generic', url: engine.url, protocols: 'native' }],
    });
    for (const recording of recordings) {
      const { file, bytes, stream, protocol } = recording;
      const steps = cut(bytes, [7, 1000, 131]).flatMap((piece) => [piece, () => tick()]);
      const headers = { 'content-type': stream ? 'text/event-stream' : 'application/json' };
      engine.next({ status: recording.status, headers, steps });
      const request = { model: 'm', stream, stream_options: { include_usage: true } };
      const response = await proxy.post(ENDPOINT_FACTS[protocol].path, request);
      const text = await response.text();

      const { status = 200, error = null, ending = '', reworded = false } = FAILURES[file] ?? {};
      expect(response.status, file).toBe(status);
      if (reworded) expect(JSON.parse(text).error.code, file).toBe(error);
      else expect(text, file).toBe(bytes + ending);
      const [row] = await proxy.rows();
      expect(row, file).toMatchObject({
        ...expectedCounts(recording),
        request_id: response.headers.get('x-tandem-request-id'),
        error_type: error,
        tool_calls: recording.expect.tool_calls.length,
        retries: 0,
      });
    }
    expect(engine.requests).toHaveLength(recordings.length);
  });

  test('decode to the same text and calls wherever the reads are cut', () => {
    const sizes = fc.array(fc.integer({ min: 1, max: 600 }), { minLength: 1, maxLength: 9 });
    for (const { file, bytes, stream, protocol, status, expect: wanted } of recordings) {
      const decodesRight = fc.property(sizes, (readSizes) => {
        const reader = new AnswerReader(status, {}, protocol, stream);
        const read = [];
        for (const piece of cut(bytes, readSizes)) reader.push(piece, (frame) => read.push(frame));
        const frames = [...read, reader.end()].filter(Boolean);
        expect(Buffer.concat(frames.map((frame) => frame.bytes)).equals(bytes), file).toBe(true);

        const events = frames.flatMap((frame) => frame.events);
        const joined = (wantedEvents) => wantedEvents.map(({ text }) => text).join('');
        const text = joined(events.filter(({ type }) => type === 'text'));
        expect(createHash('sha256').update(text).digest('hex'), file).toBe(wanted.text_sha256);
        const calls = events
          .filter(({ type }) => type === 'tool_call')
          .map(({ name, call }) => ({
            name,
            arguments: joined(events.filter((event) => event.type === 'tool_arguments' && event.call === call)),
          }));
        expect(calls, file).toEqual(wanted.tool_calls);
      });
      fc.assert(decodesRight, { seed: 1, numRuns: 6, examples: [[[1]]] });
    }
  });
});
