import type { AnswerEvent } from '../../protocols/events';
import type { Answer, Guard, TurnFacts, Verdict, Watcher } from '../guard';
import { type Piece, ThinkTags } from './think-tags';

/** Past the reasoning budget nobody closes a turn any more, so more of it need not be kept. */
const KEPT_REASONING = 256 * 1024;

/** Runs guards over one answer of the backend. */
export class Inspection {
  /** The answer so far, unrepaired. */
  readonly answer: Answer = { reasoning: '', text: '', calls: [], finish: undefined, otherOutput: false };
  private readonly tags: ThinkTags;
  private watchers: { guard: Guard; watcher: Watcher }[];
  private holders: ((text: string) => number)[] = [];
  private heldText = 0;

  /** `thinkOpen` says that this model's chat template opens the think tag, as `templateOpened` showed before. */
  constructor(
    private readonly guards: readonly Guard[],
    private readonly facts: TurnFacts,
    { thinkOpen = false } = {},
  ) {
    this.tags = new ThinkTags(thinkOpen);
    this.watchers = guards.flatMap((guard) => (guard.watch ? { guard, watcher: guard.watch(facts) } : []));
    this.startText();
  }

  /** Whether the content stands inside an open think tag. */
  get thinking(): boolean {
    return this.tags.state === 'thinking' || this.tags.state === 'assumed';
  }

  get templateOpened(): boolean {
    return this.tags.templateOpened;
  }

  /** How many of the content's last characters a repair may still replace. */
  get held(): number {
    return this.holders.length > 0 && !this.thinking ? this.heldText + this.tags.pending.length : 0;
  }

  see(event: AnswerEvent): readonly Verdict[] {
    const verdicts: Verdict[] = [];
    if (event.type === 'reasoning') this.tags.sawReasoningField();
    if (event.type !== 'text') this.take(event, verdicts);
    else for (const piece of this.tags.split(event.text)) this.take(piece, verdicts);
    return verdicts;
  }

  /** Judges an answer that ended properly. Each check sees the repairs of those before it. */
  finish(): Verdict[] {
    for (const piece of this.tags.flush()) this.record(piece);
    if (this.tags.state === 'assumed' && this.answer.finish !== 'length') {
      // The model ended without closing a tag, so this time none was open.
      this.answer.text += this.answer.reasoning;
      this.answer.reasoning = '';
    }
    const verdicts: Verdict[] = [];
    let answer = this.answer;
    for (const guard of this.guards) {
      const finding = guard.check?.(answer, this.facts);
      if (!finding) continue;
      verdicts.push({ guard, ...finding });
      const { remedy } = finding;
      if (remedy.type === 'repair') answer = { ...answer, text: remedy.text, calls: remedy.calls };
    }
    return verdicts;
  }

  private take(event: AnswerEvent | Piece, verdicts: Verdict[]): void {
    this.record(event);
    if (event.type === 'was_reasoning') return;
    for (const { guard, watcher } of this.watchers) {
      const finding = watcher(event);
      if (!finding) continue;
      verdicts.push({ guard, ...finding });
      this.watchers = this.watchers.filter((other) => other.guard !== guard);
    }
  }

  private record(event: AnswerEvent | Piece): void {
    const { answer } = this;
    switch (event.type) {
      case 'reasoning':
        if (answer.reasoning.length < KEPT_REASONING) answer.reasoning += event.text;
        break;
      case 'text':
        answer.text += event.text;
        this.heldText = this.holders.reduce((most, hold) => Math.max(most, hold(event.text)), 0);
        break;
      case 'was_reasoning':
        answer.reasoning += answer.text;
        this.startText();
        break;
      case 'tool_call':
        answer.calls[event.call] = { id: event.id, name: event.name, arguments: '' };
        break;
      case 'tool_arguments': {
        const call = answer.calls[event.call];
        if (call) call.arguments += event.text;
        break;
      }
      case 'other_output':
        answer.otherOutput = true;
        break;
      case 'finish':
        answer.finish = event.reason;
    }
  }

  private startText(): void {
    this.answer.text = '';
    this.heldText = 0;
    this.holders = this.facts.tools.size > 0 ? this.guards.flatMap((guard) => guard.hold?.(this.facts) ?? []) : [];
  }
}
