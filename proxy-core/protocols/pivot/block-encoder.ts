import type { AnswerEvent } from '../events';
import type { Failure } from '../failure';
import { parseObject } from '../json';
import type { StreamEncoder } from '../translation';
import type { Answer, Block } from './answer';

/**
 * One protocol's words for an answer. A stream is `start (open grow* close)* finish`, where `fail` may cut in after
 * `start` and ends it, and `heartbeat` may come anywhere in between.
 */
export interface AnswerWriter {
  start(): string;
  open(block: Block): string;
  grow(block: Block, piece: string): string;
  close(block: Block): string;
  finish(): string;
  fail(failure: Failure): string;
  heartbeat(): string;
  /** The finished answer as one JSON text, for a request that does not stream. */
  whole(): string;
}

const LATE_ARGUMENTS: Failure = {
  status: 502,
  code: 'upstream_error',
  message: "The backend added to a tool call's arguments after they were complete.",
};

/**
 * Clients follow one block at a time, while backends interleave parallel calls. So the open block streams as it
 * arrives, and later blocks wait only while it is a call whose arguments are not yet a whole JSON object.
 */
export class BlockEncoder implements StreamEncoder {
  private state: 'new' | 'streaming' | 'spoiled' = 'new';
  /** The blocks before it are closed, and those after it are waiting. */
  private openIndex = -1;
  /** The next block, if it waits only for the rest of its name. */
  private unnamed: Block | undefined;

  constructor(
    private readonly answer: Answer,
    private readonly writer: AnswerWriter,
  ) {}

  push(event: AnswerEvent): string {
    if (this.state === 'spoiled') return '';
    const opening = this.start();
    const known = this.answer.blocks.length;
    const block = this.answer.add(event);
    if (!block) return opening;
    if (block.index === known || block === this.unnamed) return opening + this.advance(false);

    const piece = 'text' in event ? event.text : '';
    if (block.index === this.openIndex && piece) {
      return this.writer.grow(block, piece) + (piece.includes('}') ? this.advance(false) : '');
    }
    if (block.index < this.openIndex && piece.trim()) this.state = 'spoiled';
    return '';
  }

  /** A failure leaves the open block unclosed, since clients run a call as soon as it closes. */
  end(failure = this.state === 'spoiled' ? LATE_ARGUMENTS : undefined): string {
    const opening = this.start();
    if (failure) return opening + this.writer.fail(failure);
    return opening + this.advance(true) + this.closeOpenBlock() + this.writer.finish();
  }

  heartbeat(): string {
    return this.start() + this.writer.heartbeat();
  }

  private start(): string {
    if (this.state !== 'new') return '';
    this.state = 'streaming';
    return this.writer.start();
  }

  /** Moves on to each waiting block for as long as the open one may close. */
  private advance(ended: boolean): string {
    const { blocks } = this.answer;
    let frames = '';
    for (let next = blocks[this.openIndex + 1]; next; next = blocks[this.openIndex + 1]) {
      const open = blocks[this.openIndex];
      if (!ended && open && !isComplete(open)) break;
      this.unnamed = !ended && next === blocks.at(-1) && awaitsName(next) ? next : undefined;
      if (this.unnamed) break;
      frames += this.closeOpenBlock() + this.writer.open(next);
      if (next.text) frames += this.writer.grow(next, next.text);
      this.openIndex = next.index;
    }
    return frames;
  }

  private closeOpenBlock(): string {
    const open = this.answer.blocks[this.openIndex];
    return open ? this.writer.close(open) : '';
  }
}

const isComplete = (block: Block): boolean => block.kind !== 'call' || parseObject(block.text) !== undefined;
const awaitsName = (block: Block): boolean => block.kind === 'call' && block.nameMayGrow && block.text === '';
