export const EXCERPT_LENGTH = 1200;
const GAP = '\n[…]\n';

/** A cut may fall inside a surrogate pair, and strict JSON parsers refuse half of one. */
export const wholeCharacters = (text: string): string => text.replace(/\p{Surrogate}/gu, '');

/** The point of a long text is at its start or at its end; what was pasted lies between. */
export function headAndTail(text: string, most: number, headShare = 0.5): string {
  if (text.length <= most) return text;
  const head = Math.floor(most * headShare);
  return wholeCharacters(text.slice(0, head) + GAP + text.slice(head + GAP.length - most));
}

export const opening = (text: string): string =>
  text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}…` : text;

export const ending = (text: string): string =>
  text.length > EXCERPT_LENGTH ? `…${text.slice(-EXCERPT_LENGTH)}` : text;

/** Without Intl, whose first use would stall the stream for tens of milliseconds. */
export const figure = (count: number): string => String(Math.floor(count)).replace(/\B(?=(\d{3})+$)/g, ',');
