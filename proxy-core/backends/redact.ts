/** Shorter keys are placeholders such as `none`, and hiding them would garble ordinary words. */
const MIN_SECRET_LENGTH = 8;
/** Longer than the public prefix of any service's keys, such as `sk-ant-api03-`. */
const TELLING_LENGTH = 16;

/** Services sometimes quote the key in an error, whole or cut short, which then goes to clients and into the ledger. */
export function withoutKey(text: string, key: string | null, mask = '[key hidden]'): string {
  if (!key || key.length < MIN_SECRET_LENGTH) return text;
  const spellings = [key, JSON.stringify(key).slice(1, -1), key.replaceAll('/', '\\/'), encodeURIComponent(key)];
  const [before = '', ...cutShort] = spellings
    .reduce((hidden, spelling) => hidden.replaceAll(spelling, mask), text)
    .split(key.slice(0, TELLING_LENGTH));
  const keyTail = key.slice(TELLING_LENGTH);
  return [before, ...cutShort.map((after) => after.slice(sharedLength(after, keyTail)))].join(mask);
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length += 1;
  return length;
}
