import { parseJson } from '../../../protocols/json';

const PYTHON_WORDS = new Map([
  ['True', 'true'],
  ['False', 'false'],
  ['None', 'null'],
]);

/**
 * The same value as valid JSON, or undefined where that would take a guess. Mends trailing commas, Python's literals
 * and quotes, bare keys and raw line breaks in strings. It adds no bracket or quote that would close anything, and
 * leaves every number and string meaning what it did.
 */
export function repairJson(text: string): string | undefined {
  if (parseJson(text) !== undefined) return text;
  const tokens = tokenize(text);
  const mended = tokens?.map((token, index) => mend(token, tokens[index - 1], tokens[index + 1]));
  if (!mended || mended.includes(undefined)) return;
  // Joined with spaces, `1 2` stays the error that it is.
  const json = mended.join(' ');
  return parseJson(json) === undefined ? undefined : mended.join('');
}

/** Undefined when the text ends inside a string. */
function tokenize(text: string): string[] | undefined {
  const tokens: string[] = [];
  const next = /[\w$.+-]+|\S/g;
  for (let match = next.exec(text); match; match = next.exec(text)) {
    if (match[0] === '"' || match[0] === "'") {
      let end = next.lastIndex;
      while (end < text.length && text[end] !== match[0]) end += text[end] === '\\' ? 2 : 1;
      if (end >= text.length) return;
      next.lastIndex = end + 1;
    }
    tokens.push(text.slice(match.index, next.lastIndex));
  }
  return tokens;
}

function mend(token: string, before = '', after = ''): string | undefined {
  if (token.startsWith('"') || token.startsWith("'")) return mendString(token);
  if (token === ',' && (after === '}' || after === ']') && before !== '{' && before !== '[') return '';
  if (after === ':' && /^[a-z_$][\w$-]*$/i.test(token)) return `"${token}"`;
  return PYTHON_WORDS.get(token) ?? token;
}

function mendString(token: string): string | undefined {
  const python = token.startsWith("'");
  let certain = true;
  const body = token.slice(1, -1).replace(/\\.|[^ !#-\uffff]/gs, (found) => {
    if (found.length === 1) return JSON.stringify(found).slice(1, -1);
    // Python keeps this backslash and JSON drops it.
    if (python && found === '\\/') certain = false;
    return python && found === "\\'" ? "'" : found;
  });
  return certain ? `"${body}"` : undefined;
}

/** Whether the text stops inside a string or an open bracket. */
export function endsEarly(text: string): boolean {
  const tokens = tokenize(text);
  const count = (brackets: string) => tokens?.filter((token) => brackets.includes(token)).length ?? 0;
  return !tokens || count('{[') > count('}]');
}
