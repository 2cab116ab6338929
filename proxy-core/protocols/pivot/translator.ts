import { asObject, type JsonObject } from '../json';
import type { Translate } from '../translation';
import { Answer } from './answer';
import { type AnswerWriter, BlockEncoder } from './block-encoder';
import { ChatDraft, type Settings } from './draft';
import { parseExact } from './exact-json';
import { malformed } from './fields';

/** Reads one API's request into the draft, and says how its answer is written. */
type ReadRequest = (
  request: JsonObject,
  draft: ChatDraft,
) => { settings: Settings; writerFor(answer: Answer): AnswerWriter };

export function translator(read: ReadRequest): Translate {
  return (bytes, target) => {
    const draft = new ChatDraft(target);
    const request = parseRequest(bytes);
    const { settings, writerFor } = read(request, draft);
    const body = draft.encode(request, settings);
    // An answer may stream for minutes, and must not keep the parsed history alive.
    const { tools } = draft;
    const { callIds } = draft.history;
    const newAnswer = () => new Answer(tools, callIds);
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

function parseRequest(bytes: Buffer): JsonObject {
  try {
    return asObject(parseExact(bytes.toString()));
  } catch (error) {
    throw error instanceof SyntaxError ? malformed(`The body cannot be read as JSON. ${error.message}`) : error;
  }
}
