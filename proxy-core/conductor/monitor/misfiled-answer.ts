import type { AnswerEvent, Frame } from '../../protocols/events';
import { deltaOf, has, textOf, withChoice } from '../chunks';
import reasoningLoop from '../guards/reasoning-loop';

/**
 * An engine's reasoning parser never sees the `</think>` that a close put into the prompt, and may go on filing the
 * answer as reasoning. So a continuation's reasoning waits until it is plain what it was.
 */
export class MisfiledAnswer {
  private waiting: Frame[] | undefined = [];
  private readonly loops = reasoningLoop.watch();

  pass(frame: Frame): Frame[] {
    const { waiting } = this;
    if (!waiting) return [frame];
    const finish = frame.events.find((event) => event.type === 'finish');
    const answers = textOf(frame).trim() !== '' || has(frame, 'tool_call');
    const stillThinking = finish?.reason === 'length' || frame.events.some((event) => this.loops(event));
    waiting.push(frame);
    if (answers || stillThinking || has(frame, 'error')) return this.release();
    return finish || frame.done ? this.release().map(asAnswer) : [];
  }

  release(): Frame[] {
    const frames = this.waiting ?? [];
    this.waiting = undefined;
    return frames;
  }
}

function asAnswer(frame: Frame): Frame {
  const text = textOf(frame, 'reasoning');
  if (!text) return frame;
  const delta = {
    ...deltaOf(frame),
    reasoning: undefined,
    reasoning_content: undefined,
    content: text + textOf(frame),
  };
  const events = frame.events.map(
    (event): AnswerEvent => (event.type === 'reasoning' ? { ...event, type: 'text' } : event),
  );
  return withChoice(frame, { delta }, events);
}
