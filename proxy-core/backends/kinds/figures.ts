import type { EngineFigure, LoadedModel } from '../../contract/figures';
import type { JsonObject } from '../../protocols/json';

/** How a figure follows from a metrics page. The first two read gauges; the rest, the rise of counters. */
export type Formula =
  /** With `breakdown`, series that have a value for that label are parts of another, and are left out. */
  | { sum: string; breakdown?: string }
  | { mean: string }
  | { rise: string }
  | { perSecond: string }
  /** The sum of the first counters over the sum of the second. */
  | { of: string[]; over: string[]; times?: number };

export interface MetricsPage {
  route: string;
  /** What to do when the page is missing, or has none of the series. */
  howToEnable: string;
  /** Series that differ only in these labels are copies, of which the lowest rank is taken. */
  rankLabels?: string[];
  /** Of several formulas, the first whose series exist is taken. */
  formulas: Partial<Record<EngineFigure, Formula[]>>;
  /** A counter of accepted tokens with a `position` label, and the counter of drafts. */
  acceptedByPosition?: { accepted: string; drafts: string };
}

export interface LoadedModelsPage {
  route: string;
  /** Null for a page of another shape. */
  read(page: JsonObject): LoadedModel[] | null;
}

/** Where an engine tells of itself. Routes are relative to the backend's URL. */
export interface OwnFigures {
  metrics?: MetricsPage;
  version?: { route: string; field: string };
  loadedModels?: LoadedModelsPage;
  /** The route of a Parallel view of its own, which counts the tokens that its frames hide. */
  liveBoard?: string;
  /** The flag without which its answers never state cached tokens. */
  cachedTokensFlag?: string;
  /** It shortens a prompt that does not fit, and says nothing. */
  truncatesPrompts?: true;
  howToRaiseContext?: string;
}

export const ratio = (of: string, over: string): Formula => ({ of: [of], over: [over] });

/** The exact mean of a histogram of seconds. Its percentiles would be guesses between bucket bounds. */
export const meanMs = (histogram: string): Formula => ({
  of: [`${histogram}_sum`],
  over: [`${histogram}_count`],
  times: 1000,
});
