import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ENDPOINTS } from '../contract/kind';
import { Refusal } from '../protocols/failure';
import { sseData } from '../protocols/sse';
import { AnswerReader } from './answer-reader';

const FIELDS = `choices delta message content tool_calls function arguments index finish_reason usage iterations type
  prompt_tokens completion_tokens total_tokens input_tokens output_tokens cache_creation timings error code response
  output item content_block`.split(/\s+/);
const TYPES = `message_start message_delta content_block_start content_block_delta tool_use error function_call
  response.output_item.added response.function_call_arguments.delta response.completed response.failed`.split(/\s+/);

const { object } = fc.letrec((tie) => ({
  object: fc.dictionary(fc.constantFrom(...FIELDS), tie('value'), { maxKeys: 5 }),
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, true, '', -1, 0.5, 7, 1e300, ...TYPES),
    tie('object'),
    fc.array(tie('value'), { maxLength: 2 }),
  ),
}));
const typed = fc.tuple(fc.constantFrom(...TYPES), object).map(([type, rest]) => ({ type, ...rest }));

test('whatever a backend sends is read or refused, and gives no count that is not one', () => {
  const answers = fc.tuple(
    fc.constantFrom(...ENDPOINTS),
    fc.boolean(),
    fc.array(typed, { minLength: 1, maxLength: 3 }),
  );
  let counted = 0;
  const holds = fc.property(answers, ([endpoint, streamed, payloads]) => {
    const reader = new AnswerReader(200, {}, endpoint, streamed, 'backend-key');
    try {
      const frames = [];
      const bytes = Buffer.from(streamed ? payloads.map(sseData).join('') : JSON.stringify(payloads[0]));
      reader.push(bytes, (frame) => frames.push(frame));
      for (const { counts } of [...frames, reader.end()].flatMap((frame) => frame?.events ?? [])) {
        for (const count of Object.values(counts ?? {}))
          expect(Number.isSafeInteger(count ?? 0) && count !== -1).toBe(true);
        if (counts) counted += 1;
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  });
  fc.assert(holds, { seed: 3, numRuns: 600 });
  expect(counted).toBeGreaterThan(5);
});
