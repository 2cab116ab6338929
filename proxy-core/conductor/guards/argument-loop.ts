import { deflateRawSync } from 'node:zlib';
import type { Finding, Guard, TurnFacts } from '../guard';
import { ending, figure } from '../text/excerpts';
import { CHARACTERS_PER_TOKEN } from '../text/tokens';
import { messageText } from '../turn-facts';
import { type Copy, CopyTracker } from './loops/copy-tracker';

const characters = (tokens: number) => tokens * CHARACTERS_PER_TOKEN;

const FIRST_CHECK = characters(1024);
const CHECK_EVERY = characters(64);
const REPEATS = [
  { rule: 'short_unit', shortest: 1, longest: 4096, copies: 6, across: characters(1024) },
  { rule: 'long_unit', shortest: 256, longest: Infinity, copies: 3, across: characters(384) },
];
/** Compressing is dear, so it happens at every 64th check. */
const RUNAWAY = { from: characters(32_768), every: 64 * CHECK_EVERY, sample: 16_384, fold: 16 };

type Sighting = Pick<Finding, 'rule' | 'evidence'>;

/** Stops a tool call whose arguments would go on repeating until the output limit. */
export default {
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
} satisfies Guard;

class GrowingCall {
  private copies: CopyTracker | undefined;
  private unchecked = '';
  private tail = '';
  private size = 0;

  constructor(
    private readonly name: string,
    private readonly facts: TurnFacts,
  ) {}

  /** Checks at fixed sizes, so that the verdict does not depend on how frames cut the text. */
  add(text: string): Finding | undefined {
    this.unchecked += text;
    for (;;) {
      const step = this.size === 0 ? FIRST_CHECK : CHECK_EVERY;
      if (this.unchecked.length < step) return;
      const part = this.unchecked.slice(0, step);
      this.unchecked = this.unchecked.slice(step);
      this.size += step;
      this.tail = (this.tail.length > 2 * RUNAWAY.sample ? this.tail.slice(-RUNAWAY.sample) : this.tail) + part;
      this.copies ??= new CopyTracker();
      const sighting = this.repetition(this.copies.read(part)) ?? this.runaway();
      if (sighting) return { ...sighting, excerpt: ending(this.tail), remedy: stop(this.name) };
    }
  }

  private repetition({ length, distance: unit }: Copy): Sighting | undefined {
    const span = unit + length;
    const repeat = REPEATS.find(
      ({ shortest, longest, copies, across }) =>
        unit >= shortest && unit <= longest && span >= Math.max(across, copies * unit),
    );
    if (!repeat) return;
    const times = `the same ${figure(unit)} characters ${figure(span / unit)} times in a row`;
    return { rule: repeat.rule, evidence: `The arguments of ${this.name} repeated ${times}.` };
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
