import type { Endpoint } from '../../contract/kind';

/** How `tandem-dash launch` starts an engine. Each takes `--host` and `--port`. */
export interface LaunchRecipe {
  command: readonly [program: string, ...words: string[]];
  /** Null where the model is the first argument. */
  modelFlag: string | null;
  /** What makes it give the figures that the dashboard reads. */
  flags: readonly string[];
}

/** How an engine loads our plugin, and how its reports name a request. */
export interface PluginFacts {
  entryPoint: { group: string; name: string };
  /** Where it takes a request's id from. The header, if it reads one, beats the body's field. */
  idHeader: string | null;
  idField: string;
  /** The routes on which it does. */
  idEndpoints: readonly Endpoint[];
  /** The id that was sent, from the one that is reported. */
  sentId(reported: string): string;
  /** A page with the latest reports, for an engine that cannot reach the proxy. */
  statsRoute: string | null;
}
