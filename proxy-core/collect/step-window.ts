import type { EngineFigures } from '../contract/figures';
import type { Report, Step } from './batch';
import { evaluatedTokens } from './joined-row';

const WINDOW_SECONDS = 300;

/** The two sums whose ratio makes a figure. */
type Fraction = { of: number; over: number };
type Term = [name: string, of: number | null | undefined, over: number | null | undefined];

const termsOfStep = ({ tokens, prefix_hits, prefix_queries, preempted, retracted, spec }: Step): Term[] => [
  ['tokens', tokens, 1],
  ['prefix_hits', prefix_hits, prefix_queries],
  ['preempted', preempted ?? retracted, 1],
  ['accepted_per_token', spec?.accepted, spec?.draft_tokens],
  ['accepted_per_draft', spec?.accepted, spec?.drafts],
];

const termsOfReport = (report: Report): Term[] => [
  ['queue_ms', report.queue_ms, 1],
  ['prefill_ms', report.prefill_ms, 1],
  ['decode_ms', report.decode_ms, 1],
  ['evaluated_per_ms', evaluatedTokens(report), report.prefill_ms],
  ['cached', report.cached_tokens, report.prompt_tokens],
  ['preemptions', report.preemptions, 1],
  ['accepted_per_token', report.spec_accepted, report.spec_draft_tokens],
  ['accepted_per_draft', report.spec_accepted, report.spec_verify_ct],
];

/** Turns what one engine's plugin has sent in the last five minutes into the figures of its card. */
export class StepWindow {
  private readonly startedMs = Date.now();
  private readonly latest = new Map<Step['rank'], Step>();
  private readonly bySecond = new Map<number, Map<string, Fraction>>();
  private isFirstBatch = true;

  add(steps: Step[], reports: Report[]): void {
    for (const step of steps) this.latest.set(step.rank, step);
    const second = Math.floor(Date.now() / 1000);
    const sums = this.bySecond.get(second) ?? new Map<string, Fraction>();
    this.bySecond.set(second, sums);
    for (const [name, of, over] of [...steps.flatMap(termsOfStep), ...reports.flatMap(termsOfReport)]) {
      // The first batch may be a backlog of any length, whose tokens would swell the rate.
      if (typeof of !== 'number' || typeof over !== 'number' || (name === 'tokens' && this.isFirstBatch)) continue;
      const sum = sums.get(name);
      sums.set(name, { of: of + (sum?.of ?? 0), over: over + (sum?.over ?? 0) });
    }
    this.isFirstBatch = false;
    for (const old of this.bySecond.keys()) if (old <= second - WINDOW_SECONDS) this.bySecond.delete(old);
  }

  /** What is unknown is NaN on the way, and is left out at the end. */
  figures(): Partial<EngineFigures> {
    const window_ms = Math.min(Date.now() - this.startedMs, WINDOW_SECONDS * 1000);
    const ratio = (name: string) => this.total(name, 'of') / this.total(name, 'over');
    const candidates: Partial<Record<keyof EngineFigures, number[]>> = {
      running: [this.gauge('running').sum],
      waiting: [this.gauge('waiting').sum],
      kv_usage: [this.gauge('kv_usage').mean],
      decode_tps: [(this.total('tokens', 'of') / window_ms) * 1000, this.gauge('gen_tps').sum],
      prefill_tps: [ratio('evaluated_per_ms') * 1000],
      cache_hit_rate: [ratio('prefix_hits'), ratio('cached'), this.gauge('cache_hit_rate').mean],
      queue_ms: [ratio('queue_ms')],
      prefill_ms: [ratio('prefill_ms')],
      decode_ms: [ratio('decode_ms')],
      preemptions: [this.total('preempted', 'of'), this.total('preemptions', 'of')],
      spec_accept_rate: [ratio('accepted_per_token')],
      // Each verification also yields a token of the model's own.
      spec_accept_length: [ratio('accepted_per_draft') + 1],
      window_ms: [window_ms],
    };
    const known = Object.entries(candidates).map(([figure, values]) => [figure, values.find(Number.isFinite)]);
    return Object.fromEntries(known.filter(([, value]) => value !== undefined));
  }

  private total(name: string, part: keyof Fraction): number {
    return summed([...this.bySecond.values()].flatMap((sums) => sums.get(name)?.[part] ?? [])).sum;
  }

  private gauge(field: Exclude<keyof Step, 'spec'>) {
    return summed([...this.latest.values()].flatMap((step) => step[field] ?? []));
  }
}

function summed(values: number[]): { sum: number; mean: number } {
  const sum = values.length > 0 ? values.reduce((total, value) => total + value) : Number.NaN;
  return { sum, mean: sum / values.length };
}
