import { ENGINE_FIGURES, type EngineFigures, NO_ENGINE_FIGURES } from '../../contract/figures';
import type { Formula, MetricsPage } from '../kinds/figures';
import { type Series, type SeriesPage, sumOf } from './series';

const WINDOW_MS = 300_000;
const MAX_POSITIONS = 32;

interface Scrape {
  at: number;
  /** Each counter, summed over its series. */
  counters: Map<string, number>;
}

function countersIn(formula: Formula): string[] {
  if ('of' in formula) return [...formula.of, ...formula.over];
  return 'sum' in formula || 'mean' in formula ? [] : Object.values(formula);
}

function withoutCopies(series: readonly Series[], rankLabels?: readonly string[]): readonly Series[] {
  if (!rankLabels) return series;
  const rankOf = ({ labels }: Series) => rankLabels.reduce((sum, name) => sum + Number(labels[name] ?? 0), 0);
  const lowest = new Map<string, Series>();
  for (const one of series) {
    const identity = JSON.stringify(Object.entries(one.labels).filter(([name]) => !rankLabels.includes(name)));
    const other = lowest.get(identity);
    if (!other || rankOf(one) < rankOf(other)) lowest.set(identity, one);
  }
  return [...lowest.values()];
}

/** Turns one engine's scrapes of the last five minutes into its figures. */
export class MetricsWindow {
  /** The metrics to take from the page. */
  readonly wanted: ReadonlySet<string>;
  private readonly counterNames: string[];
  private scrapes: Scrape[] = [];

  constructor(private readonly metrics: MetricsPage) {
    const formulas = Object.values(metrics.formulas).flat();
    this.counterNames = [...formulas.flatMap(countersIn), ...Object.values(metrics.acceptedByPosition ?? {})];
    const gauges = formulas.flatMap((formula) =>
      'sum' in formula ? formula.sum : 'mean' in formula ? formula.mean : [],
    );
    this.wanted = new Set([...this.counterNames, ...gauges]);
  }

  add(whole: SeriesPage, at: number): EngineFigures {
    const page = new Map([...whole].map(([name, series]) => [name, withoutCopies(series, this.metrics.rankLabels)]));
    const latest = { at, counters: this.countersOf(page) };
    const before = [...(this.scrapes.at(-1)?.counters ?? [])];
    const restarted = before.some(([name, value]) => (latest.counters.get(name) ?? 0) < value);
    this.scrapes = [...(restarted ? [] : this.scrapes.filter((scrape) => at - scrape.at <= WINDOW_MS)), latest];

    const span = new Span(this.scrapes[0] ?? latest, latest, page);
    const figures = {
      ...NO_ENGINE_FIGURES,
      spec_by_position: this.acceptedByPosition(span),
      window_ms: Math.round(span.ms),
    };
    for (const figure of ENGINE_FIGURES) {
      const values = this.metrics.formulas[figure]?.map((formula) => span.evaluate(formula));
      figures[figure] = values?.find(Number.isFinite) ?? null;
    }
    return figures;
  }

  private countersOf(page: SeriesPage): Scrape['counters'] {
    const counters: Scrape['counters'] = new Map();
    for (const name of new Set(this.counterNames)) {
      for (const { labels, value } of page.get(name) ?? []) {
        const key = Number(labels.position) < MAX_POSITIONS ? `${name} ${labels.position}` : name;
        counters.set(key, (counters.get(key) ?? 0) + value);
      }
    }
    return counters;
  }

  private acceptedByPosition(span: Span): number[] | null {
    const names = this.metrics.acceptedByPosition;
    if (!names) return null;
    const shares = Array.from({ length: MAX_POSITIONS }, (_, position) =>
      span.evaluate({ of: [`${names.accepted} ${position}`], over: [names.drafts] }),
    ).filter(Number.isFinite);
    return shares.length > 0 ? shares : null;
  }
}

/** The time between two scrapes. Here what is unknown is NaN, so that it spreads through the arithmetic. */
class Span {
  readonly ms: number;

  constructor(
    private readonly first: Scrape,
    private readonly last: Scrape,
    private readonly page: SeriesPage,
  ) {
    this.ms = last.at - first.at;
  }

  evaluate(formula: Formula): number {
    if ('sum' in formula) {
      return sumOf(this.page.get(formula.sum)?.filter(({ labels }) => !labels[formula.breakdown ?? ''])) ?? Number.NaN;
    }
    if ('mean' in formula) return this.evaluate({ sum: formula.mean }) / (this.page.get(formula.mean)?.length ?? 0);
    if (this.first === this.last) return Number.NaN;
    if ('rise' in formula) return this.rise([formula.rise]);
    if ('perSecond' in formula) return (this.rise([formula.perSecond]) / this.ms) * 1000;
    return (this.rise(formula.of) / this.rise(formula.over)) * (formula.times ?? 1);
  }

  /** Engines create a counter at its first use, so one that has appeared since the first scrape rose from zero. */
  private rise(names: string[]): number {
    const rises = names.map(
      (name) => (this.last.counters.get(name) ?? Number.NaN) - (this.first.counters.get(name) ?? 0),
    );
    return rises.reduce((sum, rise) => sum + rise);
  }
}
