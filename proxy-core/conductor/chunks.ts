import type { AnswerEvent, Frame } from '../protocols/events';
import { asArray, asObject, type JsonObject } from '../protocols/json';
import { sseData } from '../protocols/sse';

// Reads and edits the frames of a chat stream. An edit keeps the fields that it does not know.

export const choiceOf = (frame: Frame): JsonObject => asObject(asArray(frame.payload?.choices)[0]);
export const deltaOf = (frame: Frame): JsonObject => asObject(choiceOf(frame).delta);
export const has = (frame: Frame, type: AnswerEvent['type']): boolean => frame.events.some((e) => e.type === type);
export const carriesCalls = (frame: Frame): boolean => asArray(deltaOf(frame).tool_calls).length > 0;

export function textOf(frame: Frame, type: 'text' | 'reasoning' = 'text'): string {
  let text = '';
  for (const event of frame.events) if (event.type === type) text += event.text;
  return text;
}

/** Whether the frame belongs to an answer's end. */
export function isEnding(frame: Frame): boolean {
  if (frame.done || has(frame, 'finish') || has(frame, 'error')) return true;
  return has(frame, 'usage') && asArray(frame.payload?.choices).length === 0;
}

export function toFrame(payload: JsonObject, events: AnswerEvent[]): Frame {
  return { bytes: Buffer.from(sseData(payload)), payload, done: false, events };
}

/** A field set to undefined is left out. */
export function withChoice(frame: Frame, choice: JsonObject, events: AnswerEvent[], top: JsonObject = {}): Frame {
  return toFrame({ ...frame.payload, ...top, choices: [{ ...choiceOf(frame), ...choice }] }, events);
}

/** Parts what can be shown now from what a check may still take back: the last `keep` characters, calls and the end. */
export function split(frame: Frame, keep: number): [shown: Frame | undefined, kept: Frame | undefined] {
  const text = textOf(frame);
  const shownText = text.slice(0, text.length - keep);
  const keptText = text.slice(shownText.length);
  if (!keptText && !carriesCalls(frame) && !isEnding(frame)) return [frame, undefined];

  const shownEvents = frame.events.filter(({ type }) => type === 'reasoning' || type === 'other_output');
  const keptEvents = frame.events.filter((event) => event.type !== 'text' && !shownEvents.includes(event));
  if (shownText) shownEvents.push({ type: 'text', text: shownText });
  if (keptText) keptEvents.unshift({ type: 'text', text: keptText });
  if (shownEvents.length === 0) return [undefined, frame];

  const { tool_calls, ...spoken } = deltaOf(frame);
  const shown = { delta: keptText ? { ...spoken, content: shownText } : spoken, finish_reason: null };
  const kept = { delta: { content: keptText || undefined, tool_calls }, logprobs: undefined };
  return [
    withChoice(frame, shown, shownEvents, { usage: undefined, error: undefined }),
    withChoice(frame, kept, keptEvents),
  ];
}
