import { kindOf } from '../backends/kinds';
import type { JsonObject } from '../protocols/json';
import type { Translate } from '../protocols/translation';

/** Translates a request for a kind, and parses the chat request that comes out. */
export function translated(translate: Translate, request: JsonObject | string, kind = 'generic', model = 'm') {
  const { dialect, continuation } = kindOf(kind);
  const bytes = Buffer.from(typeof request === 'string' ? request : JSON.stringify(request));
  const translation = translate(bytes, { model, dialect, continuation, askUsage: true });
  const chat: JsonObject = JSON.parse(translation.body.toString());
  return { ...translation, chat };
}
