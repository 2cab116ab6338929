import { z } from 'zod';
import { messageOf } from '../../base/error-message';

/** In one line, with the path of each field that a schema refused. */
export function causeOf(error: unknown): string {
  if (!(error instanceof z.ZodError)) return messageOf(error);
  return error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': ')).join('; ');
}
