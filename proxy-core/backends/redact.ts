/** Shorter keys are placeholders such as `none`, and hiding them would garble ordinary words. */
const MIN_SECRET_LENGTH = 8;

/** Services sometimes quote the key in an error, which then goes to clients and into the ledger. */
export function withoutKey(text: string, key: string | null): string {
  if (!key || key.length < MIN_SECRET_LENGTH) return text;
  const spellings = [key, JSON.stringify(key).slice(1, -1), key.replaceAll('/', '\\/')];
  return spellings.reduce((hidden, spelling) => hidden.replaceAll(spelling, '[key hidden]'), text);
}
