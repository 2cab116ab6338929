import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { z } from 'zod';

const traceSchema = z.object({
  id: z.string(),
  /** `owner/repo:path#index` in the file. Only the repository is kept. */
  source: z.string().transform((source) => source.replace(/:.*/, '')),
  model: z.string(),
  label: z.enum(['finished', 'loop', 'unfinished']),
  text: z.string(),
});
export type Trace = z.infer<typeof traceSchema>;

export function readTraces(folder: string): Trace[] {
  const lines = gunzipSync(readFileSync(join(folder, 'dev.jsonl.gz')))
    .toString()
    .split('\n');
  return lines.filter(Boolean).map((line) => traceSchema.parse(JSON.parse(line)));
}
