const EXCERPT_LENGTH = 1200;

export const opening = (text: string): string =>
  text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}…` : text;

export const ending = (text: string): string =>
  text.length > EXCERPT_LENGTH ? `…${text.slice(-EXCERPT_LENGTH)}` : text;

/** Without Intl, whose first use would stall the stream for tens of milliseconds. */
export const figure = (count: number): string => String(Math.floor(count)).replace(/\B(?=(\d{3})+$)/g, ',');
