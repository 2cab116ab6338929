import type { Guard } from '../proxy-core/conductor/guard';
import { Inspection } from '../proxy-core/conductor/monitor/inspection';
import type { AnswerEvent } from '../proxy-core/protocols/events';
import { factsOf, prose, said, thought } from '../proxy-core/testing/guards';
import { bundled } from './bundled';

const WORDS = 50_000;
const STRETCH = 5000;
const ROUNDS = 15;
const LIMIT_MICROSECONDS = 15;

const STREAMS: Record<string, { opening: AnswerEvent; frame(word: string): AnswerEvent }> = {
  reasoning: { opening: thought('So '), frame: thought },
  'reasoning in think tags': { opening: said('<think>'), frame: said },
  text: { opening: said('So '), frame: said },
  'a call written as text': { opening: said('<function=write><parameter=content>'), frame: said },
  arguments: {
    opening: { type: 'tool_call', call: 0, id: 'call_0', name: 'write' },
    frame: (text) => ({ type: 'tool_arguments', call: 0, text }),
  },
};

/** Microseconds per frame in each stretch of one stream, with every guard on and one word in a frame. */
function timeStream(guards: readonly Guard[], opening: AnswerEvent, frames: AnswerEvent[]): number[] {
  const inspection = new Inspection(guards, factsOf());
  inspection.see(opening);
  return Array.from({ length: WORDS / STRETCH }, (_, stretch) => {
    const events = frames.slice(stretch * STRETCH, (stretch + 1) * STRETCH);
    const start = performance.now();
    for (const event of events) {
      // A guard that has fired rests, which would flatter the figure. The budget is bound to, and only counts.
      if (inspection.see(event).some(({ guard }) => guard.task !== 'D2')) throw new Error('A guard fired.');
    }
    return ((performance.now() - start) * 1000) / STRETCH;
  });
}

export async function run(): Promise<void> {
  const module = await bundled<typeof import('../proxy-core/conductor/all-guards')>(
    './proxy-core/conductor/all-guards.ts',
  );
  const words = prose(WORDS).split(/(?<= )/);
  const rows = Object.entries(STREAMS).map(([stream, { opening, frame }]) => {
    const frames = words.map(frame);
    const rounds = Array.from({ length: ROUNDS }, () => timeStream(module.GUARDS, opening, frames));
    const medians = Array.from({ length: WORDS / STRETCH }, (_, stretch) => {
      const times = rounds.map((round) => round[stretch] ?? Number.NaN).sort((a, b) => a - b);
      return Number(times[ROUNDS >> 1]?.toFixed(2));
    });
    return { stream, 'first 5,000': medians[0], 'last 5,000': medians.at(-1), 'worst 5,000': Math.max(...medians) };
  });
  console.log(`All guards, µs per frame over ${WORDS} words (at most ${LIMIT_MICROSECONDS})`);
  console.table(rows);
  if (rows.some((row) => row['worst 5,000'] > LIMIT_MICROSECONDS)) process.exitCode = 1;
}
