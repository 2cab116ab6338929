import type { LoadedModel } from '../../contract/figures';
import type { DiscoveredModel } from '../../contract/fleet';
import type { LoadedModelsPage } from '../kinds/figures';
import type { Link } from '../link';
import type { Upstream } from '../upstream';
import { readJsonPage } from './pages';

/** Null when the page cannot be read, which says nothing of the backend's health. */
export function readLoadedModels(
  upstream: Upstream,
  link: Link,
  page: LoadedModelsPage,
): Promise<LoadedModel[] | null> {
  return readJsonPage(upstream, link, page.route).then(page.read, () => null);
}

/** Ollama takes an id without a tag for its `latest`. */
export function findLoaded(loaded: readonly LoadedModel[] | null, model: string): LoadedModel | undefined {
  return loaded?.find(({ id }) => id === model || id === `${model}:latest`);
}

/**
 * Gives each model the context that it is loaded with. An idle model is unloaded within minutes and will come back
 * the same, so it keeps the size that it last had.
 */
export function withLoadedContexts(
  listed: readonly DiscoveredModel[],
  loaded: readonly LoadedModel[] | null,
  before: readonly DiscoveredModel[],
): DiscoveredModel[] {
  const remembered = new Map(before.map(({ id, context_length }) => [id, context_length]));
  return listed.map(({ id, context_length }) => ({
    id,
    context_length: findLoaded(loaded, id)?.context_length ?? context_length ?? remembered.get(id) ?? null,
  }));
}
