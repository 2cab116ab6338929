import { LRUCache } from 'lru-cache';
import { findLoaded } from '../backends/figures/loaded-models';
import type { Fleet } from '../backends/fleet';
import type { Target } from '../backends/target';
import type { Advice } from '../contract/figures';
import { formatCount, formatTime } from '../contract/format';
import type { LedgerRow } from '../contract/ledger';
import { isContextOverflow } from '../protocols/errors';
import type { Exchange } from '../relay/exchange';
import { wasTruncated } from './truncation';

const WARN_FOR_MS = 3_600_000;
const LOOK_AGAIN_MS = 10_000;

interface Overflow {
  count: number;
  lastMs: number;
  text: string;
}

/** Notices prompts that were larger than the context that a local engine has loaded. */
export class Overflows {
  /** By backend. */
  readonly seen = new Map<string, Overflow>();
  private readonly lookedUp = new LRUCache<string, number>({ max: 256 });

  constructor(private readonly fleet: Fleet) {}

  /** Adds a note to the row, unless the model has only just been loaded and its context must be read first. */
  check({ attempts, request }: Exchange, row: LedgerRow): void {
    const attempt = attempts.findLast(({ outcome }) => outcome !== 'skipped');
    if (!attempt || !request || attempt.target.kind.cloud) return;
    const { target, failure, meter } = attempt;
    if (failure) {
      if (isContextOverflow(failure))
        this.note(target, `A prompt did not fit the context of ${target.model}, and was refused.`);
      return;
    }
    if (!target.kind.figures.truncatesPrompts) return;

    const judge = (): string | undefined => {
      const context = findLoaded(this.fleet.loaded(target.backend.id), target.model)?.context_length;
      const counted = meter.counts.prompt_tokens;
      if (!context || !counted) return undefined;
      if (!wasTruncated(request.body, counted, context)) return undefined;
      const sizes = `is loaded with a context of ${formatCount(context)} tokens, and read ${formatCount(counted)}`;
      return this.note(target, `A prompt seems to have been cut short: ${target.model} ${sizes} of a longer one.`);
    };
    const lookingUp = this.lookUp(target);
    // The backend may have been deleted meanwhile.
    if (lookingUp) return void lookingUp.then(judge, () => {});
    const note = judge();
    if (note) row.notes = [...row.notes, note];
  }

  advice(backendId: string): Advice[] {
    const overflow = this.seen.get(backendId);
    if (!overflow || Date.now() - overflow.lastMs > WARN_FOR_MS) return [];
    const when = overflow.count === 1 ? 'Seen at' : `Seen ${formatCount(overflow.count)} times, last at`;
    return [{ level: 'warning', text: `${overflow.text} ${when} ${formatTime(overflow.lastMs)}.` }];
  }

  /** The answer shows that the model is loaded. If the last health check did not see it, that is out of date. */
  private lookUp({ backend, model }: Target): Promise<unknown> | undefined {
    const loaded = this.fleet.loaded(backend.id);
    if (!loaded || findLoaded(loaded, model)) return undefined;
    const key = `${backend.id}/${model}`;
    if (performance.now() < (this.lookedUp.get(key) ?? 0)) return undefined;
    this.lookedUp.set(key, performance.now() + LOOK_AGAIN_MS);
    return this.fleet.refresh(backend.id);
  }

  private note({ backend, kind }: Target, finding: string): string {
    const text = `${finding} ${kind.figures.howToRaiseContext ?? ''}`.trim();
    const count = (this.seen.get(backend.id)?.count ?? 0) + 1;
    this.seen.set(backend.id, { count, lastMs: Date.now(), text });
    return text.replaceAll('`', '');
  }
}
