import type { Target } from '../../backends/target';
import type { JsonObject } from '../../protocols/json';
import { JsonBody } from '../../protocols/json-body';
import { runtimeNote, withFields, withMessages } from '../chat-request';
import type { Answer, Remedy } from '../guard';
import { headAndTail, wholeCharacters } from '../text/excerpts';
import { thinkingOff } from '../thinking';
import { chatCalls } from './calls';

const WRAP_UP = 'I have thought this through far enough, and will now give my answer.';
const ANSWER_NOW = 'Your reasoning ran too long and was stopped. Do not reason further: answer now, or call a tool.';
const NOTE_CHARACTERS = 8000;

export type FollowUpRemedy = Exclude<Remedy, { type: 'stop' | 'repair' }>;

export interface UpstreamRequest {
  body: Buffer;
  thinkingOff: boolean;
  /** For a continuation, the request whose answer it continues. Later requests build on that one. */
  continues?: UpstreamRequest;
}

/** A second request, and what to try if the backend refuses it. */
export type SecondRequests = [request: UpstreamRequest, otherwise?: UpstreamRequest];

/** An answer that needs a second request, with what led to it. */
export interface Setback {
  request: UpstreamRequest;
  answer: Answer;
  statedCalls: readonly JsonObject[];
}

/** What a remedy tells the model, less anything that the model wrote itself. */
export function hiddenText(remedy: Remedy, continues: boolean): string | undefined {
  if (remedy.type === 'close_reasoning') return continues ? WRAP_UP : ANSWER_NOW;
  if (remedy.type === 'continue') return remedy.nudge;
  if (remedy.type === 'regenerate') return remedy.calls.map(({ result }) => result).join('\n\n');
  if (remedy.type === 'stop') return remedy.hint;
}

/** Builds the second requests of one turn. */
export class FollowUps {
  readonly canContinue: boolean;
  readonly thinkingOff: JsonObject;

  constructor(
    private readonly target: Target,
    hasTools: boolean,
  ) {
    this.canContinue = target.kind.continuation !== null;
    this.thinkingOff = thinkingOff(target, hasTools);
  }

  for(remedy: FollowUpRemedy, { request, answer, statedCalls }: Setback): SecondRequests {
    const base = forNewTurn(request.continues ?? request);
    if (remedy.type === 'continue') return [this.askAgain(base, answer.text, answer.reasoning, remedy.nudge)];
    if (remedy.type === 'regenerate') {
      const calls = chatCalls(remedy.calls, statedCalls);
      const results = remedy.calls.map(({ result }, at) => ({
        role: 'tool',
        tool_call_id: calls[at]?.id,
        content: result,
      }));
      const said = { ...this.assistant(answer.text, answer.reasoning), tool_calls: calls };
      return [{ ...base, body: withMessages(base.body, [said, ...results]) }];
    }
    const useful = wholeCharacters(withoutHalfWord(answer.reasoning.slice(0, remedy.useful)));
    const askAgain = this.askAgain(base, '', useful, ANSWER_NOW);
    const { continuation } = this.target.kind;
    if (!continuation) return [askAgain];
    const closed = { role: 'assistant', content: `<think>\n${useful}\n\n${WRAP_UP}\n</think>\n\n` };
    const body = withFields(withMessages(base.body, [closed]), continuation);
    // Not every build of an engine that can continue a message does so for a thinking model.
    return [{ body, thinkingOff: true, continues: base }, askAgain];
  }

  /** With thinking off the model cannot redo its reasoning, so it gets that back as a note. */
  private askAgain(base: UpstreamRequest, text: string, reasoning: string, nudge: string): UpstreamRequest {
    const thoughts = headAndTail(reasoning.trim(), NOTE_CHARACTERS, 1 / 4);
    const note = thoughts ? `Your reasoning so far:\n${thoughts}\n\n${nudge}` : nudge;
    const said = text.trim() ? [this.assistant(text, '')] : [];
    const body = withMessages(base.body, [...said, { role: 'user', content: runtimeNote(note) }]);
    return { body: withFields(body, this.thinkingOff), thinkingOff: true };
  }

  private assistant(content: string, reasoning: string): JsonObject {
    const { reasoningFields, requiresReasoning } = this.target.kind.dialect;
    const fields = reasoning || requiresReasoning ? reasoningFields : [];
    return { role: 'assistant', content, ...Object.fromEntries(fields.map((field) => [field, reasoning])) };
  }
}

/** Where the client had its last message continued, the model would go on writing the nudge that now follows it. */
function forNewTurn(request: UpstreamRequest): UpstreamRequest {
  if (!JsonBody.parse(request.body).value('continue_final_message')) return request;
  return { ...request, body: withFields(request.body, { continue_final_message: false, add_generation_prompt: true }) };
}

/** A script without spaces is left as it is. */
function withoutHalfWord(text: string): string {
  const half = /(?<=\s)[\p{L}\p{N}]+$/u.exec(text.slice(-30));
  return half ? text.slice(0, -half[0].length).trimEnd() : text;
}
