import { z } from 'zod';
import { OUTCOMES, RANGES, type UsageFilter } from './usage';

const dateSchema = z.iso
  .date('Write the date as YYYY-MM-DD')
  .refine((date) => date >= '2000' && date < '2200', 'Give a date from 2000 to 2199');

export const usageFilterSchema = z
  .strictObject({
    backend: z.string(),
    model: z.string(),
    user: z.string(),
    client: z.string(),
    outcome: z.enum(OUTCOMES),
    range: z.enum(RANGES).describe('Without it or a date, the whole history.'),
    from: dateSchema.describe('The first day. Dates beat `range`.'),
    to: dateSchema.describe('The last day, which is included.'),
    tz: z
      .string()
      .refine(isTimeZone, 'Name an IANA time zone, such as Europe/Berlin')
      .describe("The days' IANA time zone. Default: the server's."),
  })
  .partial()
  .refine(({ from, to }) => !from || !to || from <= to, {
    path: ['to'],
    error: 'The last day lies before the first',
  }) satisfies z.ZodType<UsageFilter>;

/** Engines also take bare offsets, which need not fall on the quarter hours that totals are kept in. */
function isTimeZone(timeZone: string): boolean {
  try {
    return /^[a-z]/i.test(new Intl.DateTimeFormat('en-US', { timeZone }).resolvedOptions().timeZone);
  } catch {
    return false;
  }
}
