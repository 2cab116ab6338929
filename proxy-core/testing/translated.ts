import { kindOf } from '../backends/kinds';
import type { Steps } from '../base/slices';
import type { JsonObject } from '../protocols/json';
import { JsonBody } from '../protocols/json-body';
import type { Translate } from '../protocols/translation';

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Translates a request for a kind, and parses the chat request that comes out. */
export function translated(translate: Translate, request: JsonObject | string, kind = 'generic', model = 'm') {
  const { dialect, continuation } = kindOf(kind);
  const bytes = Buffer.from(typeof request === 'string' ? request : JSON.stringify(request));
  const translation = atOnce(translate(JsonBody.parse(bytes), { model, dialect, continuation, askUsage: true }));
  const body = Buffer.concat(translation.body);
  const chat: JsonObject = JSON.parse(body.toString());
  return { ...translation, body, chat };
}
