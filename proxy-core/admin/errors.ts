import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { ZodError } from 'zod';
import { ConfigError } from '../config/errors';
import type { ApiErrorBody } from '../contract/config-api';
import { JsonBody } from '../protocols/json-body';

const MAX_BODY_KIB = 4096;
const CONFIG_STATUS = { invalid_config: 422, not_found: 404, conflict: 409 } as const;
const TYPE_BY_STATUS: Partial<Record<number, string>> = {
  401: 'sign_in_required',
  403: 'forbidden',
  404: 'not_found',
  409: 'conflict',
  422: 'invalid_config',
  429: 'too_many_attempts',
};

/** The admin API's one error handler. */
export function apiError(error: Error, context: Context): Response {
  const [status, body] = describe(error);
  return context.json<ApiErrorBody, ContentfulStatusCode>({ error: body }, status);
}

function describe(error: Error): [ContentfulStatusCode, ApiErrorBody['error']] {
  const { message } = error;
  if (error instanceof ConfigError) return [CONFIG_STATUS[error.type], { type: error.type, message, ...error.at }];
  if (error instanceof ZodError) return [422, { type: 'invalid_config', ...firstIssue(error) }];
  if (!(error instanceof HTTPException)) return [500, { type: 'internal_error', message }];
  const type = TYPE_BY_STATUS[error.status] ?? (error.status < 500 ? 'invalid_request' : 'internal_error');
  return [error.status, { type, message }];
}

function firstIssue({ issues: [issue], message }: ZodError): { message: string; field?: string } {
  if (!issue) return { message };
  const path = issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0]] : issue.path;
  return { message: issue.message, field: path.join('.') || undefined };
}

/** The request's body, which must be a JSON object. */
export async function readJson({ req }: Context, maxKiB = MAX_BODY_KIB): Promise<Record<string, unknown>> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Cancelling would close the connection before the refusal is sent.
  for await (const chunk of req.raw.body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > maxKiB * 1024)
      throw new HTTPException(413, { message: `The request body is larger than ${maxKiB} KiB.` });
    chunks.push(chunk);
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  try {
    // For its limits, and because the message of `JSON.parse` quotes the body, which may hold a key.
    JsonBody.parse(Buffer.from(text));
  } catch (error) {
    throw new HTTPException(400, { message: (error as Error).message });
  }
  return JSON.parse(text);
}
