import { newId } from '../ids';
import type { JsonObject } from '../json';

/** A response that has just begun. */
export function newResponse(model: string): JsonObject {
  return {
    id: newId('resp'),
    object: 'response',
    created_at: Math.floor(Date.now() / 1000),
    status: 'in_progress',
    model,
    output: [],
    error: null,
    incomplete_details: null,
    usage: null,
  };
}
