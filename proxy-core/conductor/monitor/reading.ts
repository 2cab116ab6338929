import type { Frame } from '../../protocols/events';
import { asObject, type JsonObject } from '../../protocols/json';
import { choiceOf, has } from '../chunks';
import type { Answer, Call, Verdict } from '../guard';
import type { Amend } from '../turn-journal';
import { callOpenings } from './calls';
import type { SecondRequests, UpstreamRequest } from './follow-ups';
import type { HeldFrames } from './held-frames';
import type { Inspection } from './inspection';
import { type Usage, usageIn } from './usage-sum';

/** A verdict that is acted on. */
export interface Act {
  verdict: Verdict;
  amend: Amend;
}

/** One answer of the backend while it is read, and what has been ruled on it. */
export class Reading {
  /** The first payload that names the answer. */
  head: JsonObject | undefined;
  usage: Usage | undefined;
  readonly statedCalls: JsonObject[] = [];
  /** Of text, reasoning and arguments. */
  characters = 0;
  /** Whether any of its text or calls went to the client. */
  shown = false;
  /** Whether the conductor closed the upstream, so that the answer has no ending of its own. */
  cut = false;
  /** The backend ignored the request's `stream`, so that a second answer could not be joined to this one. */
  wrongForm = false;

  followUp: (Act & { requests: SecondRequests }) | undefined;
  /** In order; the last one's replacement is delivered. */
  readonly replacements: (Pick<Act, 'verdict'> & Partial<Act> & Replacement)[] = [];
  gaveUp = false;
  /** A repair was only journaled, so the checks after it judged an answer that the client will not get. */
  unrepaired = false;
  /** Verdicts in mid-stream that did not cut it. */
  readonly ignored: { amend: Amend; at: number; characters: number }[] = [];

  /** Nothing is `held` where no check can act. */
  constructor(
    readonly request: UpstreamRequest,
    readonly inspection: Inspection,
    readonly held: HeldFrames | undefined,
    private readonly askedForStream: boolean,
  ) {}

  get answer(): Answer {
    return this.inspection.answer;
  }

  /** How many of the content's last characters were a call, and must not reach the client as text. */
  get recovered(): number {
    const acts = [...this.replacements, this.followUp];
    return acts.some((act) => act?.verdict.guard.hold) ? this.inspection.held : 0;
  }

  /** No second answer will come. Its calls must not go out, so `text` ends the turn instead. */
  withhold(verdict: Verdict, text: string): void {
    const finish = this.answer.finish === 'length' ? 'length' : 'stop';
    this.replacements.push({ verdict, text, calls: [], finish });
  }

  note(frame: Frame): void {
    if (frame.payload?.id) this.head ??= frame.payload;
    this.usage = usageIn(frame) ?? this.usage;
    for (const event of frame.events) if ('text' in event) this.characters += event.text.length;
    const { delta, message } = choiceOf(frame);
    if (delta ?? message) this.wrongForm ||= this.askedForStream !== Boolean(delta);
    if (!has(frame, 'tool_call')) return;
    const openings = callOpenings(asObject(delta ?? message));
    // A call whose name comes in pieces is announced with each.
    for (const event of frame.events)
      if (event.type === 'tool_call') this.statedCalls[event.call] ??= openings.shift() ?? {};
  }
}

/** What ends the turn in place of an answer's own calls and finish. */
export interface Replacement {
  text: string;
  calls: readonly Call[];
  finish: 'stop' | 'length' | 'tool_calls';
}

/** Makes one answer for the client out of all that the backend gave. */
export interface Delivery {
  show(frames: readonly Frame[]): void;
  /** The answer will not end the turn as it is. Its words stay; its calls and ending are kept back. */
  setAside(reading: Reading): void;
  /** Ends the turn with this answer. `usage` sums every request; the relay adds the end of a turn that `failed`. */
  deliver(reading: Reading, usage: Usage | undefined, failed: boolean): void | Promise<void>;
}
