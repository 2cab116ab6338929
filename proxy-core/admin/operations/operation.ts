import type { z } from 'zod';

/** Carries a type and no value. `npm run docs` asks the compiler for it. */
export const typed = <Type>(): { type?: Type } => ({});

/** What the OpenAPI file says of one route. */
export interface Operation {
  summary: string;
  query?: z.ZodType;
  body?: z.ZodType;
  /** A body whose absent fields stay as they are. */
  changes?: z.ZodType;
  /** Without one the answer is an empty 204. For a stream, it is the type of each event's data. */
  answer?: { type?: unknown };
  /** Of an answer that is not JSON. */
  mediaType?: string;
  status?: 201;
  /** Where it differs from the admin rule. `local` is for routes that write to the home folder of whoever runs the app. */
  access?: 'anyone' | 'collectToken' | 'local';
}

/** By method and path, as the route is written for Hono. */
export type Operations = Record<string, Operation>;
