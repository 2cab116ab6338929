import type { Endpoint } from '../contract/kind';
import { ENDPOINT_FACTS } from '../protocols/endpoints';
import { Refusal } from '../protocols/failure';
import { asCount } from '../protocols/json';
import { JsonBody } from '../protocols/json-body';

/** The few things that the relay reads from a request's body. */
export interface ClientRequest {
  body: JsonBody;
  model: string;
  stream: boolean;
  maxTokens: number | null;
}

const MAX_MODEL_LENGTH = 512;

export function readClientRequest(endpoint: Endpoint, bytes: Buffer): ClientRequest {
  // Windows editors put a byte order mark before a saved request.
  const body = JsonBody.parse(bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes);
  const model = body.value('model');
  if (typeof model !== 'string' || model === '' || model.length > MAX_MODEL_LENGTH) {
    const message = `"model" must be a model id of 1 to ${MAX_MODEL_LENGTH} characters. GET /v1/models lists them.`;
    throw new Refusal({ status: 400, code: 'invalid_model', message });
  }
  let maxTokens: number | null = null;
  for (const field of ENDPOINT_FACTS[endpoint].maxTokensFields) maxTokens ??= asCount(body.value(field));
  return { body, model, stream: body.value('stream') === true, maxTokens };
}
