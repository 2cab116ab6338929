import { NO_COUNTS } from '../contract/counts';
import type { TokenCounts } from '../contract/ledger';
import type { RunningRequest } from '../contract/live';
import { answerHead } from '../protocols/endpoints';
import type { Frame, StopReason } from '../protocols/events';
import type { Failure } from '../protocols/failure';
import { asAmount, asCount, asObject, asString } from '../protocols/json';

const STATE_OF_OUTPUT = {
  text: 'writing',
  other_output: 'writing',
  reasoning: 'thinking',
  tool_call: 'tool_call',
  tool_arguments: 'tool_call',
} as const;

/** Measures one upstream answer. */
export class Meter {
  state: RunningRequest['state'] = 'waiting';
  outputFrames = 0;
  firstOutputAt: number | undefined;
  lastOutputAt: number | undefined;
  toolCalls = 0;
  sawReasoning = false;
  finish: StopReason | undefined;
  /** The first error that the answer itself stated. */
  failure: Failure | undefined;
  model = '';
  fingerprint = '';
  private stated: TokenCounts | undefined;
  private timings: unknown;

  get hasUsage(): boolean {
    return this.stated !== undefined && (this.stated.prompt_tokens ?? this.stated.completion_tokens) !== null;
  }

  get counts(): TokenCounts {
    const counts = this.stated ?? NO_COUNTS;
    // An engine without a reasoning parser states zero for what it never counted.
    return this.sawReasoning && counts.reasoning_tokens === 0 ? { ...counts, reasoning_tokens: null } : counts;
  }

  /** The uncached part of the prompt and the time that it took, where llama-server's `timings` state them. */
  get prefill(): { tokens: number; ms: number } | undefined {
    const { prompt_n, prompt_ms } = asObject(this.timings);
    const [tokens, ms] = [asCount(prompt_n), asAmount(prompt_ms)];
    return tokens !== null && ms !== null ? { tokens, ms } : undefined;
  }

  read({ payload, events }: Frame, at: number): void {
    if (payload && !this.model) {
      this.model = asString(answerHead(payload).model);
      this.fingerprint = asString(payload.system_fingerprint);
    }
    let output = false;
    for (const event of events) {
      if (event.type === 'usage') {
        this.stated = event.counts;
        this.timings = payload?.timings ?? this.timings;
      } else if (event.type === 'finish') this.finish = event.reason;
      else if (event.type === 'error') this.failure ??= event.failure;
      else {
        output = true;
        this.state = STATE_OF_OUTPUT[event.type];
        if (event.type === 'tool_call') this.toolCalls = Math.max(this.toolCalls, event.call + 1);
        if (event.type === 'reasoning') this.sawReasoning = true;
      }
    }
    if (!output) return;
    this.outputFrames += 1;
    this.firstOutputAt ??= at;
    this.lastOutputAt = at;
  }
}
