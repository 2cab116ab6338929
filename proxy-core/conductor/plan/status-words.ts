import { asObject, type JsonObject } from '../../protocols/json';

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

/** The same object when it holds no line. `keepsReasoning` is for a backend that wants the field even when empty. */
export function withoutStatusLines(message: JsonObject, keepsReasoning: boolean): JsonObject {
  let clean = message;
  for (const field of ['reasoning_content', 'reasoning', 'content']) {
    const text = strip(message[field]);
    const dropped = text === '' && field !== 'content' && !keepsReasoning;
    if (text !== message[field]) clean = { ...clean, [field]: dropped ? undefined : text };
  }
  const parts = Array.isArray(message.content) ? message.content.map(asObject) : [];
  if (parts.every(({ text }) => strip(text) === text)) return clean;
  return { ...clean, content: parts.map((part) => ({ ...part, text: strip(part.text) })) };
}
