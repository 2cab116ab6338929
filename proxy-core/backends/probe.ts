import type { DiscoveredModel, ProbeProblem, ProbeResult } from '../contract/fleet';
import { readFailure } from '../protocols/failure';
import { asCount, asObject, asString, type JsonObject, parseObject } from '../protocols/json';
import { linkTo, pathOf, type Reachable } from './link';
import { readPage } from './read-page';
import { withoutKey } from './redact';
import type { Upstream } from './upstream';

const PROBE_SECONDS = 10;

const isKeyRefusal = (status: number): boolean => status === 401 || status === 403;

/** Reads a backend's model list, and says in plain words what is wrong if that fails. */
export async function probe(upstream: Upstream, backend: Reachable, seconds = PROBE_SECONDS): Promise<ProbeResult> {
  const link = linkTo(backend);
  const { modelsRoute, keyCheckRoute } = link.kind;
  const started = performance.now();
  const [page, keyCheck] = await Promise.all([
    readPage(upstream, link, modelsRoute, seconds),
    keyCheckRoute === null ? undefined : readPage(upstream, link, keyCheckRoute, seconds),
  ]);
  if ('failure' in page) {
    const { problem, message } = page.failure;
    return { ok: false, status: null, latency_ms: null, error: message, problem, models: [] };
  }

  const latency_ms = Math.round((performance.now() - started) * 10) / 10;
  const status = keyCheck && 'status' in keyCheck && isKeyRefusal(keyCheck.status) ? keyCheck.status : page.status;
  const payload = parseObject(withoutKey(page.text, backend.key)) ?? {};
  // Ollama without any model sends a null list.
  const list = payload.data === null ? [] : payload.data;
  if (status === 200 && Array.isArray(list)) {
    return { ok: true, status, latency_ms, error: null, problem: null, models: readModels(list) };
  }
  const url = link.origin + pathOf(link.base, modelsRoute).replace(/\?.*/, '');
  const [problem, error] = explain(url, status, payload, backend.key !== null, page.location);
  return { ok: false, status, latency_ms, error, problem, models: [] };
}

function explain(
  url: string,
  status: number,
  payload: JsonObject,
  hasKey: boolean,
  location = '',
): [ProbeProblem, string] {
  if (isKeyRefusal(status)) {
    return ['wrong_key', hasKey ? `The key was refused (${status}).` : `This backend needs a key (${status}).`];
  }
  if (status >= 300 && status < 400) {
    return ['redirect', `${url} redirects to ${location.slice(0, 200)}. Redirects are not followed; give that URL.`];
  }
  // LM Studio answers an unknown path with 200.
  if (status < 300 || status === 404 || status === 405) {
    return ['wrong_path', `${url} is not a model list (${status}). Check the path, which usually ends in /v1.`];
  }
  return ['other', `${url} answered ${status}: ${readFailure(payload, status).message.slice(0, 300)}`];
}

function readModels(list: readonly unknown[]): DiscoveredModel[] {
  const models = new Map<string, DiscoveredModel>();
  for (const entry of list.map(asObject)) {
    const id = asString(entry.id);
    const length = entry.context_length ?? entry.max_model_len ?? entry.context_window ?? entry.max_input_tokens;
    if (id) models.set(id, { id, context_length: asCount(length ?? asObject(entry.meta).n_ctx) || null });
  }
  return [...models.values()];
}
