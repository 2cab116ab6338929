import type { JsonObject } from '../json';
import type { Translate } from '../translation';
import { Answer } from './answer';
import { type AnswerWriter, BlockEncoder } from './block-encoder';
import { ChatDraft, type Settings } from './draft';
import { parseExact } from './exact-json';
import { malformed, objectAt } from './fields';

/** Reads one API's request into the draft, and says how its answer is written. */
type ReadRequest = (
  request: JsonObject,
  draft: ChatDraft,
) => { settings: Settings; writerFor(answer: Answer): AnswerWriter };

export function translator(read: ReadRequest): Translate {
  return (bytes, target) => {
    const draft = new ChatDraft(target);
    const { body, writerFor } = refusingBadJson(() => {
      const request = objectAt(parseExact(bytes.toString()), 'the body');
      const { settings, writerFor } = read(request, draft);
      return { body: draft.encode(request, settings), writerFor };
    });
    const newAnswer = () => new Answer(draft.tools, draft.history.callIds);
    return {
      body,
      notes: [...draft.notes],
      streamEncoder() {
        const answer = newAnswer();
        return new BlockEncoder(answer, writerFor(answer));
      },
      encodeWhole(events) {
        const answer = newAnswer();
        for (const event of events) answer.add(event);
        return writerFor(answer).whole();
      },
    };
  };
}

function refusingBadJson<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof SyntaxError) throw malformed(`The body is not valid JSON: ${error.message}`);
    if (error instanceof RangeError) throw malformed('The body is nested too deeply.');
    throw error;
  }
}
