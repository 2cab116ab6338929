import type { z } from 'zod';

/** What the OpenAPI file says of one route. */
export interface Operation {
  summary: string;
  query?: z.ZodType;
  body?: z.ZodType;
  /** A body whose absent fields stay as they are. */
  changes?: z.ZodType;
  /** Of the JSON answer, in TypeScript, with the names of `contract/`. Without one the answer is an empty 204. */
  answer?: string;
  /** Of an answer that is not JSON. */
  mediaType?: string;
  status?: 201;
  /** For a route outside the admin rule. */
  access?: 'anyone' | 'collectToken';
}

/** By method and path, as the route is written for Hono. */
export type Operations = Record<string, Operation>;
