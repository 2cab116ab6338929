import { parseObject } from '../protocols/json';
import type { JsonBody } from '../protocols/json-body';

/** Prose and code take three to five bytes a token. */
const FEWEST_BYTES_PER_TOKEN = 3;
const IMPLAUSIBLE_BYTES_PER_TOKEN = 5.5;
/** What the model does not read as text: pictures, and earlier reasoning, which chat templates drop. */
const NOT_READ = /^(image_url|images|source|input_audio|file_data|reasoning|reasoning_content|thinking|signature)$/;

/**
 * An engine that cuts a prompt reports only what is left of it. So the signs are a count that fills the context, or
 * one far too small for a text that could fill it.
 */
export function wasTruncated(body: JsonBody, countedTokens: number, context: number): boolean {
  if (countedTokens >= context) return true;
  const limit = Math.max(context * FEWEST_BYTES_PER_TOKEN, countedTokens * IMPLAUSIBLE_BYTES_PER_TOKEN);
  return body.size > limit && textBytes(parseObject(body.bytes.toString())) > limit;
}

function textBytes(value: unknown): number {
  if (typeof value === 'string') return Buffer.byteLength(value);
  if (typeof value !== 'object' || value === null) return 0;
  return Object.entries(value).reduce((sum, [key, part]) => (NOT_READ.test(key) ? sum : sum + textBytes(part)), 0);
}
