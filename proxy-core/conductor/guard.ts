import type { Task } from '../contract/journal';
import type { FeatureGroup } from '../contract/switches';
import type { AnswerEvent, StopReason } from '../protocols/events';
import type { JsonObject } from '../protocols/json';

/** What a guard may know of the request. */
export interface TurnFacts {
  messages: readonly JsonObject[];
  /** The tools that the model may call, each with its JSON schema. A free-form tool has none. */
  tools: ReadonlyMap<string, JsonObject | undefined>;
  outputLimit: number | null;
}

export interface Call {
  /** Empty when the backend gave none, and for a call that was written as text. */
  id: string;
  name: string;
  arguments: string;
}

/** One answer of the backend, with think tags resolved. */
export interface Answer {
  reasoning: string;
  text: string;
  calls: Call[];
  /** Undefined when the backend named none. */
  finish: StopReason | undefined;
  /** Whether it held audio or anything else that guards cannot read. */
  otherOutput: boolean;
}

export type Remedy =
  /** Cut the stream and ask for the answer. The first `useful` characters of the reasoning are worth keeping. */
  | { type: 'close_reasoning'; useful: number }
  /** Cut the stream, drop its calls and tell the user why. `hint` is for the model's next turn. */
  | { type: 'stop'; explanation: string; hint: string }
  /** Ask again, with `nudge` as a hidden user message. */
  | { type: 'continue'; nudge: string }
  /** Deliver this text and these calls in place of the answer's. */
  | { type: 'repair'; text: string; calls: Call[] }
  /**
   * Drop the calls and ask again, with each call's `result` as its tool message. Their arguments are valid JSON.
   * `withheld` is for calls that must never reach the client: it is said in their place if no second answer comes.
   */
  | { type: 'regenerate'; calls: (Call & { result: string })[]; withheld?: string };

export interface Finding {
  /** Which of the guard's rules fired, in snake case. */
  rule: string;
  /** What was seen, as a plain sentence that quotes nothing the model wrote but names. */
  evidence: string;
  /** The model's own words, enough to judge the finding by. They may hold secrets. */
  excerpt: string;
  remedy: Remedy;
}

/** Pure: a guard reads and proposes, and the judge decides whether to act. Each file in `guards/` exports one. */
export interface Guard {
  /** Stable, since settings and promotions name it. */
  id: string;
  title: string;
  /** The journal's code. Several guards may share one. */
  task: Task;
  group: Extract<FeatureGroup, 'loops' | 'e1' | 'tools'>;
  /** The most that it may do until it is promoted. */
  ships: 'shadow' | 'on';
  /** Starts watching one stream. After its first finding, the watcher is not called again. */
  watch?(facts: TurnFacts): Watcher;
  /** Starts reading one stream's text. Says after each piece how many of the last characters a repair may replace. */
  hold?(facts: TurnFacts): (text: string) => number;
  /** Judges an answer that has ended. */
  check?(answer: Answer, facts: TurnFacts): Finding | undefined;
}

export type Watcher = (event: AnswerEvent) => Finding | undefined;

export interface Verdict extends Finding {
  guard: Guard;
}

/** Whether the model, offered tools, ended of its own accord without calling one. */
export function endedWithoutCall({ calls, finish, otherOutput }: Answer, { tools }: TurnFacts): boolean {
  return tools.size > 0 && calls.length === 0 && !otherOutput && finish !== 'length' && finish !== 'content_filter';
}
