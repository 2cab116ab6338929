import { kindOf } from '../backends/kinds';
import type { JsonObject } from '../protocols/json';
import { JsonBody } from '../protocols/json-body';
import type { Translate } from '../protocols/translation';

/** Translates a request for a kind, and parses the chat request that comes out. */
export function translated(translate: Translate, request: JsonObject | string, kind = 'generic', model = 'm') {
  const { dialect, continuation } = kindOf(kind);
  const bytes = Buffer.from(typeof request === 'string' ? request : JSON.stringify(request));
  const translation = translate(JsonBody.parse(bytes), { model, dialect, continuation, askUsage: true });
  const body = Buffer.concat(translation.body);
  const chat: JsonObject = JSON.parse(body.toString());
  return { ...translation, body, chat };
}
