import { asObject, type JsonObject } from '../../protocols/json';
import type { JsonBody } from '../../protocols/json-body';

/** `{}` stands for the line's one detail. Only these are taken out of a history, so a released one must stay. */
const TEMPLATES = {
  class: 'Task: {} effort',
  package: 'Guidance added: {}',
  compaction: 'Going on after a compaction',
  close_reasoning: 'The reasoning ran too long, so it was closed',
  continue: 'The turn stopped short, so the model was asked to go on',
  repair: 'A tool call was put into proper form',
  regenerate: 'A tool call failed a check, so it was asked for again',
  stop: 'A tool call that kept repeating was stopped',
  give_up: 'No more tries are allowed, so the answer stands as it is',
  memory: 'Memory note {}',
};
export type Topic = keyof typeof TEMPLATES;
export type Say = (topic: Topic, detail?: string) => void;

const LONGEST = 200;
/** An invisible word joiner, which ends a line that the narrator worded. */
export const NARRATED = '\u2060';

export function statusText(topic: Topic, detail = ''): string {
  const short = [...detail.replace(/\s+/g, ' ').trim()].slice(0, (LONGEST - 30) / 2).join('');
  return TEMPLATES[topic].replace('{}', () => short);
}

export const statusLine = (text: string, bold: boolean): string => (bold ? `\n**› ${text}**\n\n` : `\n› ${text}\n\n`);

const ANY = `[^\\n]{1,${LONGEST}}`;
const KNOWN = [...Object.values(TEMPLATES).map((template) => template.replace('{}', ANY)), ANY + NARRATED].join('|');
/** Clients trim what they store, so the line breaks at a text's ends may be gone, and a transcript labels it. */
const LINE = new RegExp(`(?:\\n|^|(?<=\\]: ))(?:\\*\\*)?› (?:${KNOWN})(?:\\*\\*)?(?:\\n\\n|\\n?$)`, 'g');

const strip = (text: unknown): unknown =>
  typeof text === 'string' && text.includes('› ') ? text.replace(LINE, '') : text;

/** A line's sign is there as it is, or at the end of a Unicode escape. */
export const mayHoldLines = (body: JsonBody): boolean => ['› ', '203a ', '203A '].some((sign) => body.includes(sign));

/**
 * Takes a message or an item of any protocol, and gives the same object when it holds no line. `keepsReasoning` is for
 * a backend that wants the field even when empty.
 */
export function withoutStatusLines(message: JsonObject, keepsReasoning: boolean): JsonObject {
  let clean = message;
  for (const field of ['reasoning_content', 'reasoning', 'content', 'summary']) {
    const given = message[field];
    const left = Array.isArray(given) ? partsWithoutLines(given) : strip(given);
    if (left === given) continue;
    const emptied = left === '' || (Array.isArray(left) && left.length === 0);
    const nothing = field === 'content' || keepsReasoning ? '' : undefined;
    clean = { ...clean, [field]: emptied && field !== 'summary' ? nothing : left };
  }
  return clean;
}

/** A part that was nothing but lines goes, since Anthropic refuses an empty one. */
function partsWithoutLines(parts: readonly unknown[]): readonly unknown[] {
  const left = parts.flatMap((part) => {
    const field = asObject(part).type === 'thinking' ? 'thinking' : 'text';
    const given = asObject(part)[field];
    const text = strip(given);
    if (text === given) return [part];
    return text === '' ? [] : [{ ...asObject(part), [field]: text }];
  });
  return parts.every((part, at) => left[at] === part) ? parts : left;
}
