const FORMULA_START = /^[=+\-@\t\r＝＋－＠]/;
/** A spreadsheet that splits on semicolons or tabs, as many locales' do, starts a new cell in the middle of ours. */
const OTHER_SEPARATOR = /[;\t\r\n]/;
const INNER_FORMULA_START = /(?<=[;\t\r\n][ "]*)[=+\-@]/g;
const NEEDS_QUOTES = /[",;\t\r\n]/;

/** Without this mark, Excel reads UTF-8 as the system's code page. */
export const CSV_START = '\uFEFF';

/** Null is an empty cell, and an object is JSON. By hand, since csv-stringify took most of an export's time. */
export function csvLine(values: unknown[]): string {
  return `${values.map(cellOf).join(',')}\r\n`;
}

function cellOf(value: unknown): string {
  if (value === null) return '';
  if (typeof value === 'string') return textCell(value);
  return typeof value === 'object' ? textCell(JSON.stringify(value)) : String(value);
}

/** An apostrophe keeps a spreadsheet from running text as a formula. */
function textCell(text: string): string {
  let cell = OTHER_SEPARATOR.test(text) ? text.replace(INNER_FORMULA_START, "'$&") : text;
  if (FORMULA_START.test(cell)) cell = `'${cell}`;
  return NEEDS_QUOTES.test(cell) ? `"${cell.replace(/"/g, '""')}"` : cell;
}
