import { ChatDecoder } from '../../protocols/chat/decode';
import type { Frame } from '../../protocols/events';
import { asObject } from '../../protocols/json';
import { choiceOf, textOf } from '../chunks';
import type { Turn } from '../port';
import { chatCalls } from './calls';
import type { Delivery, Reading } from './reading';
import type { Usage } from './usage-sum';

/** Answers a request that does not stream with what a stream would have added up to. */
export class WholeAnswer implements Delivery {
  private readonly aside: Reading[] = [];

  constructor(private readonly turn: Pick<Turn, 'write'>) {}

  show(frames: readonly Frame[]): void {
    if (frames.length > 0) this.turn.write(frames);
  }

  setAside(reading: Reading): void {
    this.aside.push(reading);
  }

  deliver(reading: Reading, usage: Usage | undefined, failed: boolean): void {
    const frames = reading.held?.takeAll() ?? [];
    const changed = this.aside.length > 0 || reading.replacements.length > 0;
    this.show(changed && !failed ? frames.map((frame) => this.rewrite(frame, reading, usage)) : frames);
  }

  private rewrite(frame: Frame, reading: Reading, usage: Usage | undefined): Frame {
    const choice = choiceOf(frame);
    const message = { ...asObject(choice.message) };
    const said = this.aside
      .filter((earlier) => earlier !== reading)
      .map((earlier) => withoutCalls(earlier.answer.text, earlier))
      .filter(Boolean);
    const replacement = reading.replacements.at(-1);
    if (said.length > 0 || reading.recovered > 0 || replacement?.text) {
      message.content =
        [...said, withoutCalls(textOf(frame), reading), replacement?.text].filter(Boolean).join('\n\n') || null;
    }
    if (replacement) {
      message.tool_calls = replacement.calls.length > 0 ? chatCalls(replacement.calls, reading.statedCalls) : undefined;
    }

    const payload = {
      ...frame.payload,
      id: (this.aside[0] ?? reading).head?.id,
      choices: [{ ...choice, message, finish_reason: replacement?.finish ?? choice.finish_reason }],
      usage: usage?.stated,
    };
    return {
      bytes: Buffer.from(JSON.stringify(payload)),
      payload,
      done: false,
      events: new ChatDecoder().whole(payload),
    };
  }
}

const withoutCalls = (text: string, { recovered }: Reading): string => text.slice(0, text.length - recovered).trimEnd();
