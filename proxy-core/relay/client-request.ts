import type { Endpoint } from '../contract/kind';
import { ENDPOINT_FACTS } from '../protocols/endpoints';
import { Refusal } from '../protocols/failure';
import { asCount, isObject } from '../protocols/json';
import { JsonBody } from '../protocols/json-body';

/** The few things that the relay reads from a request's body. */
export interface ClientRequest {
  body: JsonBody;
  model: string;
  stream: boolean;
  maxTokens: number | null;
}

const MAX_MODEL_LENGTH = 512;
/** These decide what is metered and reserved, so a backend must not be able to read them otherwise than we do. */
const METERED_FIELDS = ['stream', 'stream_options', 'n', 'max_tokens', 'max_completion_tokens', 'max_output_tokens'];

const invalidField = (message: string): Refusal => new Refusal({ status: 400, code: 'invalid_field', message });

export function readClientRequest(endpoint: Endpoint, body: JsonBody): ClientRequest {
  const model = body.value('model');
  if (typeof model !== 'string' || model === '' || model.length > MAX_MODEL_LENGTH) {
    const message = `"model" must be a model id of 1 to ${MAX_MODEL_LENGTH} characters. GET /v1/models lists them.`;
    throw new Refusal({ status: 400, code: 'invalid_model', message });
  }
  let maxTokens: number | null = null;
  for (const field of ENDPOINT_FACTS[endpoint].maxTokensFields) maxTokens ??= asCount(body.value(field));
  const ambiguous = body.ambiguous(METERED_FIELDS) ?? ambiguousOption(body);
  if (ambiguous) throw invalidField(`"${ambiguous}" may be given only once, and in lower case.`);
  // Some engines take 1 or "true" for true, and would then stream without having been asked for their usage.
  const stream = body.value('stream') ?? false;
  if (typeof stream !== 'boolean') throw invalidField('"stream" must be true or false.');
  return { body, model, stream, maxTokens };
}

function ambiguousOption(body: JsonBody): string | undefined {
  const options = body.raw('stream_options');
  return options && isObject(body.value('stream_options'))
    ? JsonBody.parse(options).ambiguous(['include_usage'])
    : undefined;
}
