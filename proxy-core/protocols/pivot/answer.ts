import { addKnown, NO_COUNTS } from '../../contract/counts';
import type { AnswerEvent, StopReason } from '../events';
import { newId } from '../ids';
import type { Toolbox, ToolIdentity } from './toolbox';

/** A run of text or of reasoning, or one call with its arguments as `text`. */
export type Block = { index: number; text: string } & (
  | { kind: 'text' | 'reasoning' }
  | { kind: 'call'; id: string; tool: ToolIdentity; nameMayGrow: boolean }
);

// What Anthropic accepts as an id. A history may go on to another backend.
const CALL_ID = /^[\w-]+$/;

/** Gathers an answer's events into blocks, in the order in which they began. */
export class Answer {
  readonly blocks: Block[] = [];
  counts = NO_COUNTS;
  reason: StopReason = 'stop';
  stopSequence: string | undefined;
  private readonly calls = new Map<number, Block>();
  private readonly ids = new Set<string>();

  constructor(
    private readonly tools: Toolbox,
    private readonly pastCallIds: ReadonlySet<string>,
  ) {}

  /** Returns the block that the event began or added to. */
  add(event: AnswerEvent): Block | undefined {
    switch (event.type) {
      case 'text':
      case 'reasoning': {
        const last = this.blocks.at(-1);
        if (last?.kind === event.type) return grown(last, event.text);
        return event.text ? this.begin({ index: this.blocks.length, text: event.text, kind: event.type }) : undefined;
      }
      case 'tool_call': {
        const named = { tool: this.tools.identify(event.name), nameMayGrow: this.tools.begins(event.name) };
        const known = this.calls.get(event.call);
        if (known) return Object.assign(known, named);
        const call = { id: this.usableId(event.id), ...named };
        const block = this.begin({ index: this.blocks.length, text: '', kind: 'call', ...call });
        this.calls.set(event.call, block);
        return block;
      }
      case 'tool_arguments': {
        const block = this.calls.get(event.call);
        return block && grown(block, event.text);
      }
      case 'usage':
        this.counts = event.counts;
        return undefined;
      case 'finish':
        this.reason = event.reason;
        this.stopSequence = event.stopSequence ?? this.stopSequence;
        return undefined;
      default:
        return undefined;
    }
  }

  get hasCalls(): boolean {
    return this.calls.size > 0;
  }

  get wasCutShort(): boolean {
    return this.reason === 'length' || this.reason === 'content_filter';
  }

  /** Both APIs count reasoning as output, whether or not the backend did. */
  get outputTokens(): number | null {
    return addKnown(this.counts.completion_tokens, this.counts.extra_output_tokens);
  }

  private begin(block: Block): Block {
    this.blocks.push(block);
    return block;
  }

  /** Clients pair results with calls by id, and some engines send none, or `call_0` in every turn. */
  private usableId(given: string): string {
    const id = CALL_ID.test(given) && !this.ids.has(given) && !this.pastCallIds.has(given) ? given : newId('call');
    this.ids.add(id);
    return id;
  }
}

function grown(block: Block, text: string): Block {
  block.text += text;
  return block;
}
