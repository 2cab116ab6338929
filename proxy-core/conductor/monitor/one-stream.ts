import { inSlices } from '../../base/slices';
import type { AnswerEvent, Frame } from '../../protocols/events';
import { asArray, type JsonObject } from '../../protocols/json';
import { DONE } from '../../protocols/sse';
import { choiceOf, deltaOf, has, textOf, toFrame, withChoice } from '../chunks';
import type { Turn } from '../port';
import { chatCalls } from './calls';
import type { Delivery, Reading, Replacement } from './reading';
import type { Usage } from './usage-sum';

const DONE_FRAME: Frame = { bytes: Buffer.from(DONE), payload: undefined, done: true, events: [] };
const BATCH_FRAMES = 500;

/**
 * Passes the backend's frames untouched until an answer is set aside. From then on it keeps the stream one: the first
 * id, one role, one finish, the summed usage and one `[DONE]`.
 */
export class OneStream implements Delivery {
  private readonly aside = new Set<Reading>();
  private head: JsonObject | undefined;
  private usageChunk: JsonObject | undefined;
  private roleSent = false;
  private textSent = false;
  private finishSent = false;

  constructor(private readonly turn: Pick<Turn, 'write'>) {}

  show(frames: readonly Frame[]): void {
    const ready = this.aside.size > 0 ? frames.flatMap((frame) => this.restate(frame) ?? []) : frames;
    this.roleSent ||= ready.some((frame) => deltaOf(frame).role);
    this.textSent ||= ready.some((frame) => textOf(frame).trim());
    if (ready.length > 0) this.turn.write(ready);
  }

  setAside(reading: Reading): void {
    if (this.aside.has(reading)) return;
    this.aside.add(reading);
    this.head ??= reading.head;
    this.show(reading.held?.takeShown(reading.recovered) ?? []);
    if (reading.inspection.thinking && !reading.answer.text.trim()) this.say('\n</think>\n\n');
  }

  async deliver(reading: Reading, usage: Usage | undefined, failed: boolean): Promise<void> {
    const replacement = reading.replacements.at(-1);
    if (replacement) this.replace(reading, replacement);
    else await inSlices(batches(reading.held?.takeAll() ?? []), (frames) => this.show(frames));
    if (this.aside.size === 0 || failed) return;

    if (!this.finishSent) this.finish(this.chunk({}, []), reading.answer.calls.length > 0 ? 'tool_calls' : 'stop');
    const payload = usage && { ...this.usageChunk, ...this.names(), choices: [], usage: usage.stated };
    const summed = usage && payload ? [toFrame(payload, [{ type: 'usage', counts: usage.counts }])] : [];
    this.turn.write([...summed, DONE_FRAME]);
  }

  private replace(reading: Reading, { text, calls, finish }: Replacement): void {
    this.setAside(reading);
    if (text) this.say(this.textSent ? `\n\n${text}` : text);
    const written = chatCalls(calls, reading.statedCalls);
    const frames = calls.map(({ name, arguments: given }, call) => {
      const events: AnswerEvent[] = [{ type: 'tool_call', call, id: String(written[call]?.id), name }];
      if (given) events.push({ type: 'tool_arguments', call, text: given });
      return this.chunk({ tool_calls: [{ index: call, ...written[call] }] }, events);
    });
    this.show(frames);
    const own = reading.held?.takeAll().find((frame) => has(frame, 'finish'));
    this.finish(own ?? this.chunk({}, []), finish);
  }

  private restate(frame: Frame): Frame | undefined {
    const { payload } = frame;
    // Comments pass. A broken-off frame does not, since the next would be glued to it.
    if (!payload) return /^:.*\n\r?\n$/s.test(frame.bytes.toString()) ? frame : undefined;
    // The first answer may have been nothing but its `[DONE]`.
    if (payload.id) this.head ??= payload;
    const events = frame.events.filter(({ type }) => type !== 'usage' && !(type === 'finish' && this.finishSent));
    const top = { ...this.names(), usage: undefined };
    if (asArray(payload.choices).length === 0) {
      if (events.length === frame.events.length) return toFrame(payload.id ? { ...payload, ...top } : payload, events);
      this.usageChunk = payload;
      return events.length > 0 ? toFrame({ ...payload, ...top }, events) : undefined;
    }
    const delta = { ...deltaOf(frame), role: this.roleSent ? undefined : 'assistant' };
    const finish_reason = this.finishSent ? null : choiceOf(frame).finish_reason;
    this.roleSent = true;
    this.finishSent ||= has(frame, 'finish');
    return withChoice(frame, { delta, finish_reason }, events, top);
  }

  private say(text: string): void {
    this.show([this.chunk({ content: text }, [{ type: 'text', text }])]);
  }

  private finish(frame: Frame, reason: Replacement['finish']): void {
    const choice = { delta: {}, logprobs: undefined, finish_reason: reason };
    this.show([withChoice(frame, choice, [{ type: 'finish', reason, stated: reason }])]);
  }

  private chunk(delta: JsonObject, events: AnswerEvent[]): Frame {
    return toFrame({ ...this.names(), choices: [{ index: 0, delta, finish_reason: null }] }, events);
  }

  private names(): JsonObject {
    const { id, created, model } = this.head ?? {};
    return { id, object: 'chat.completion.chunk', created, model };
  }
}

/** A call that writes a large file has been held as tens of thousands of frames. */
function* batches(frames: readonly Frame[]): Generator<readonly Frame[]> {
  for (let at = 0; at < frames.length; at += BATCH_FRAMES) yield frames.slice(at, at + BATCH_FRAMES);
}
