import { asObject, type JsonObject } from '../json';
import type { Translate } from '../translation';
import { Answer } from './answer';
import { Blobs } from './blobs';
import { type AnswerWriter, BlockEncoder } from './block-encoder';
import { ChatDraft, type Settings } from './draft';
import { parseExact } from './exact-json';
import { malformed } from './fields';

/** Reads one API's request into the draft, and says how its answer is written. */
type ReadRequest = (
  request: JsonObject,
  draft: ChatDraft,
) => { settings: Settings; writerFor(answer: Answer): AnswerWriter };

export function translator(historyField: string, read: ReadRequest): Translate {
  return function* (sent, target) {
    const draft = new ChatDraft(target);
    const blobs = new Blobs();
    const given = blobs.takeFrom(sent, historyField);
    yield;
    const request = parseRequest(given);
    yield;
    const { settings, writerFor } = read(request, draft);
    yield;
    const json = draft.encode(request, settings);
    yield;
    const body = blobs.putInto(json);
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

function parseRequest(json: string): JsonObject {
  try {
    return asObject(parseExact(json));
  } catch (error) {
    throw error instanceof SyntaxError ? malformed(`The body cannot be read as JSON. ${error.message}`) : error;
  }
}
