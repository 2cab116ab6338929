import { unescape as percentDecoded } from 'node:querystring';
import { z } from 'zod';
import { backendIdSchema, ruleSchema, userFieldsSchema } from '../contract/config';
import { priceSchema } from '../contract/price';
import { NO_LIMIT, pastedKeySchema } from './pasted';

// How each kind of value is written in a variable. The limits come from the contract's schemas.

const MIN_USER_KEY_LENGTH = 16;

export const text = z.string();
export const word = text.toLowerCase();

export const number = text.regex(/^(\d+\.?\d*|\.\d+)$/, 'Expected a number such as 30 or 0.5').transform(Number);

export const toggle = z.stringbool({
  truthy: ['1', 'true', 'yes', 'on'],
  falsy: ['0', 'false', 'no', 'off'],
  error: 'Expected 1 or 0, true or false, yes or no, on or off',
});

const splitAtCommas = (value: string) => value.split(',').map((item) => item.trim());
export const list = text.transform((value) => splitAtCommas(value).filter(Boolean));

export const limit = z.union([text.regex(NO_LIMIT).transform(() => null), number], 'Expected a number, or none');

export const httpUrl = z.url({ protocol: /^https?$/, error: 'Expected an http:// or https:// URL' });

/** Written as for OpenTelemetry's own variable, so a value may be percent-encoded. */
export const headers = list
  .transform((entries) => entries.map((entry) => percentDecoded(entry)))
  .pipe(z.array(text.regex(/^[\w.-]+ *=[ -~]+$/, 'Expected name=value pairs, separated by commas')))
  .transform(
    (entries) => Object.fromEntries(entries.map((entry) => entry.split(/ *= *(.*)/, 2))) as Record<string, string>,
  );

export const hostName = word
  .transform((value) => value.replace(/^https?:\/\//, '').replace(/(:\d+)?\/?$/, ''))
  .pipe(z.hostname('Expected host names such as dash.example.com, without wildcards'));

export const origin = word
  .regex(/^[a-z][a-z\d+.-]*:\/\/[^/*\s@]+\/?$/, 'Expected origins such as https://chat.example.com, without wildcards')
  .pipe(z.url())
  // An app's own scheme, such as a browser extension's, has no origin that `URL` would write.
  .transform((value) => (value.startsWith('http') ? new URL(value).origin : value.replace(/\/$/, '')));

export const password = text.refine((value) => !/^<.*>$/.test(value), 'This is a placeholder. Choose a password');

export const route = text
  .regex(/.=[^=]+$/, 'Expected glob=backend, such as deepseek-*=deepseek')
  .transform(splitAtLastEquals)
  .pipe(z.tuple([ruleSchema.shape.pattern, word.pipe(backendIdSchema)]))
  .transform(([pattern, backend]) => ({ pattern, backend }));

const RATES = 'input,cached,output[,cache write] in USD per million tokens, such as 0.30,0.006,1.2';
const rate = z.union([z.literal('').transform(() => null), number], `Expected ${RATES}`);

export const rates = text
  .transform(splitAtCommas)
  .pipe(z.array(text).min(3, `Expected ${RATES}`).max(4, `Expected ${RATES}`))
  .pipe(z.array(rate))
  .transform(([input = null, cached_input = null, output = null, cache_write = null]) => ({
    input,
    cached_input,
    cache_write,
    output,
  }))
  .refine((value) => priceSchema.safeParse(value).success, `A rate is too high. Expected ${RATES}`);

export const modelPrice = text
  .regex(/^[^/=]+\/.+=/, `Expected backend/model=${RATES}`)
  .transform(splitAtLastEquals)
  .pipe(z.tuple([text, rates]))
  .transform(([model, price]) => ({ model, price }))
  .refine(({ price }) => price.input !== null && price.output !== null, 'A price needs an input and an output rate');

const POOL = 'Expected id=backend/model,backend/model';

export const pool = text
  .regex(/.=[^=]+$/, POOL)
  .transform(splitAtLastEquals)
  .pipe(z.tuple([ruleSchema.shape.pattern, list.pipe(z.array(text.regex(/^[^/]+\/./, POOL)))]))
  .transform(([id, members]) => ({ id, members }));

function splitAtLastEquals(value: string): [string, string] {
  const at = value.lastIndexOf('=');
  return [value.slice(0, at).trim(), value.slice(at + 1).trim()];
}

const userKeySchema = pastedKeySchema.refine(
  (key) => key.length >= MIN_USER_KEY_LENGTH,
  `It needs at least ${MIN_USER_KEY_LENGTH} characters`,
);

export const userKeys = list.transform((entries, context) => {
  const users: { label: string; key: string }[] = [];
  for (const [index, entry] of entries.entries()) {
    const colon = entry.indexOf(':');
    const label = userFieldsSchema.shape.label.safeParse(entry.slice(0, Math.max(colon, 0))).data;
    const { data: key, error } = userKeySchema.safeParse(entry.slice(colon + 1));
    const twin = users.find((user) => user.key === key);
    if (!label) context.addIssue(`Entry ${index + 1} is not label:key`);
    else if (error) context.addIssue(`The key of "${label}" is refused. ${error.issues[0]?.message}`);
    else if (twin) context.addIssue(`The key of "${label}" repeats the key of "${twin.label}"`);
    else users.push({ label, key });
  }
  return users;
});
