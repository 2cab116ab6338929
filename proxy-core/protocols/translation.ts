import type { Steps } from '../base/slices';
import type { AnswerEvent } from './events';
import type { Failure } from './failure';
import type { JsonBody } from './json-body';

/** How a kind's chat route differs from the plainest reading of the protocol. */
export interface ChatDialect {
  maxTokensField: 'max_tokens' | 'max_completion_tokens';
  /** Where past reasoning goes on an assistant message; empty where such a field is refused. */
  reasoningFields: readonly ('reasoning_content' | 'reasoning')[];
  /** Every assistant turn must carry the field once tools are offered, even empty. */
  requiresReasoning: boolean;
  structuredOutput: 'json_schema' | 'json_object';
  /** A forced tool is refused unless thinking is switched off. */
  forcedToolNeedsThinkingOff: boolean;
  /** `tool_choice` is accepted and has no effect. */
  ignoresToolChoice?: boolean;
  /** The fields that ask for an effort; empty where the model would refuse them. */
  effortFields(request: { effort: Effort; model: string; hasTools: boolean }): Record<string, unknown>;
  /** Whether `reasoning_effort` takes a level that a client names. The conductor chooses none for such an engine. */
  takesEffortLevel?: boolean;
  /** Fields that this model refuses whatever their value. */
  refusedFields(model: string): readonly string[];
  /** Fields without which this model refuses tools. */
  fieldsForTools?(model: string): Record<string, unknown>;
  /** Whether a message may hold a `file` part, such as a PDF. */
  readsFiles?: boolean;
  maxCallIdLength?: number;
}

export type Effort = 'off' | 'low' | 'medium' | 'high' | 'xhigh';

export interface TranslationTarget {
  /** The upstream model id. */
  model: string;
  dialect: ChatDialect;
  /** Whether to ask a stream for its usage frame. */
  askUsage: boolean;
  /** The fields that make the backend continue a final assistant message, where it can. */
  continuation?: Record<string, unknown> | null;
}

/** Writes one answer in the client's protocol. Each call returns the text to send now, which may be empty. */
export interface StreamEncoder {
  push(event: AnswerEvent): string;
  /** Called once, last. A failure is passed here, and never to `push`. */
  end(failure?: Failure): string;
  /** A data event that keeps a waiting client from giving up; valid at any point, the very start included. */
  heartbeat(): string;
}

export interface Translation {
  /** The chat request, with the upstream model id and the usage flag in place. */
  body: Buffer[];
  /** What had to be left out, as sentences for the request's row. */
  notes: string[];
  streamEncoder(): StreamEncoder;
  /** The JSON text of an answer that was not streamed. */
  encodeWhole(events: readonly AnswerEvent[]): string;
}

/** Each step is one pass over the body. Throws a `Refusal` for what cannot be translated. */
export type Translate = (body: JsonBody, target: TranslationTarget) => Steps<Translation>;
