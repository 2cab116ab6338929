import { deflateRawSync } from 'node:zlib';
import type { Finding, Guard, TurnFacts } from './guard';
import { CHARACTERS_PER_TOKEN } from './tokens';
import { messageText } from './turn-facts';
import { ending, figure } from './wording';

const characters = (tokens: number) => tokens * CHARACTERS_PER_TOKEN;

const FIRST_CHECK = characters(1024);
const CHECK_EVERY = characters(64);
const WINDOW = 32_768;
const PROBE = 256;
const REPEATS = [
  { rule: 'short_unit', shortest: 1, longest: 4096, copies: 6, across: characters(1024) },
  { rule: 'long_unit', shortest: 256, longest: WINDOW, copies: 3, across: characters(384) },
];
/** Compressing is dear, so it happens at every sixteenth check. */
const RUNAWAY = { from: characters(32_768), every: 16 * CHECK_EVERY, sample: 16_384, fold: 16 };

type Sighting = Pick<Finding, 'rule' | 'evidence'>;

/** Stops a tool call whose arguments would go on repeating until the output limit. */
export const argumentLoop: Guard = {
  id: 'argument-loop',
  title: 'Loop in tool arguments',
  task: 'A1',
  group: 'loops',
  ships: 'on',
  watch(facts) {
    const calls: GrowingCall[] = [];
    return (event) => {
      if (event.type === 'tool_call') calls[event.call] = new GrowingCall(event.name, facts);
      return event.type === 'tool_arguments' ? calls[event.call]?.add(event.text) : undefined;
    };
  },
};

class GrowingCall {
  private tail = '';
  private size = 0;
  private nextCheck = FIRST_CHECK;

  constructor(
    private readonly name: string,
    private readonly facts: TurnFacts,
  ) {}

  /** Checks at fixed sizes, so that the verdict does not depend on how frames cut the text. */
  add(text: string): Finding | undefined {
    for (let at = 0; at < text.length; ) {
      const part = text.slice(at, at + this.nextCheck - this.size);
      at += part.length;
      this.size += part.length;
      this.tail += part;
      if (this.size < this.nextCheck) return;
      this.nextCheck += CHECK_EVERY;
      this.tail = this.tail.slice(-WINDOW);
      const sighting = this.repetition() ?? this.runaway();
      if (sighting) return { ...sighting, excerpt: ending(this.tail), remedy: stop(this.name) };
    }
  }

  private repetition(): Sighting | undefined {
    const { tail } = this;
    const probeAt = tail.length - PROBE;
    const previous = tail.lastIndexOf(tail.slice(probeAt), probeAt - 1);
    if (previous === -1) return;
    const unit = probeAt - previous;
    const repeat = REPEATS.find(({ shortest, longest, copies, across }) => {
      const span = Math.max(across, copies * unit);
      const fits = unit >= shortest && unit <= longest && span <= tail.length;
      return fits && tail.endsWith(tail.slice(-span, -unit));
    });
    if (!repeat) return;
    const copies = figure(Math.max(repeat.copies, repeat.across / unit));
    const evidence = `The arguments of ${this.name} repeated the same ${figure(unit)} characters ${copies} times in a row.`;
    return { rule: repeat.rule, evidence };
  }

  private runaway(): Sighting | undefined {
    if (this.size <= RUNAWAY.from || this.size % RUNAWAY.every !== 0) return;
    const sample = Buffer.from(this.tail.slice(-RUNAWAY.sample));
    const fold = sample.length / deflateRawSync(sample).length;
    // A long file that the model was shown may rightly be written back.
    if (fold < RUNAWAY.fold || this.facts.messages.some((message) => 3 * messageText(message).length >= this.size))
      return;
    const evidence = `The arguments of ${this.name} reached ${figure(this.size)} characters, and their end compresses ${figure(fold)}-fold.`;
    return { rule: 'runaway', evidence };
  }
}

function stop(name: string): Finding['remedy'] {
  return {
    type: 'stop',
    explanation: `The call to ${name} was stopped because its arguments kept repeating. Nothing was run.`,
    hint: `Your last call to ${name} was stopped because its arguments kept repeating. Write long content in several smaller calls, and produce repetitive content with a script.`,
  };
}
