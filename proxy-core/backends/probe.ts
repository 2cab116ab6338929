import type { Backend } from '../contract/config';
import type { DiscoveredModel, ProbeProblem, ProbeResult } from '../contract/fleet';
import { readFailure } from '../protocols/failure';
import { asArray, asCount, asObject, asString, type JsonObject, parseObject } from '../protocols/json';
import { type Link, linkTo, pathOf, type Reachable } from './link';
import { readPage } from './read-page';
import { withoutKey } from './redact';
import type { Upstream } from './upstream';

const PROBE_SECONDS = 10;
const MAX_PAGES = 50;

const isKeyRefusal = (status: number): boolean => status === 401 || status === 403;

export function unanswered(problem: ProbeProblem, error: string): ProbeResult {
  return { ok: false, status: null, latency_ms: null, error, problem, models: [] };
}

/** A server without a model list is fine when its models are given by hand. */
export function isUp({ models_mode }: Backend, { ok, problem }: ProbeResult): boolean {
  return ok || (models_mode === 'list' && problem === 'wrong_path');
}

/** Reads a backend's model list, and says in plain words what is wrong if that fails. */
export async function probe(upstream: Upstream, backend: Reachable, seconds = PROBE_SECONDS): Promise<ProbeResult> {
  const link = linkTo(backend);
  const { modelsRoute, keyCheckRoute } = link.kind;
  const started = performance.now();
  const [page, keyCheck] = await Promise.all([
    readList(upstream, link, seconds),
    keyCheckRoute === null ? undefined : readPage(upstream, link, keyCheckRoute, seconds),
  ]);
  if ('failure' in page) return unanswered(page.failure.problem, page.failure.message);

  const latency_ms = Math.round((performance.now() - started) * 10) / 10;
  const status = keyCheck && 'status' in keyCheck && isKeyRefusal(keyCheck.status) ? keyCheck.status : page.status;
  if (status === 200 && page.entries) {
    return { ok: true, status, latency_ms, error: null, problem: null, models: readModels(page.entries) };
  }
  const url = link.origin + pathOf(link.base, modelsRoute).replace(/\?.*/, '');
  const said = withoutKey(page.location ?? readFailure(page.payload, status).message, backend.key).slice(0, 300);
  const [problem, error] = explain(url, status, said, backend.key !== null);
  return { ok: false, status, latency_ms, error, problem, models: [] };
}

/** The last page that was read, with the entries of all; without any where a page is not a list. */
async function readList(upstream: Upstream, link: Link, seconds: number) {
  const { modelsRoute } = link.kind;
  let earlier: readonly unknown[] = [];
  let cursor = '';
  for (let pages = 1; ; pages += 1) {
    const query = cursor && `${modelsRoute.includes('?') ? '&' : '?'}${new URLSearchParams({ after_id: cursor })}`;
    const page = await readPage(upstream, link, modelsRoute + query, seconds);
    if ('failure' in page) return page;
    // Together AI sends the bare array, and Ollama without any model a null list.
    const payload: JsonObject = parseObject(page.text) ?? parseObject(`{"data":${page.text}}`) ?? {};
    const isList = page.status === 200 && (payload.data === null || Array.isArray(payload.data));
    const entries = isList ? earlier.concat(asArray(payload.data)) : undefined;
    const next = payload.has_more === true ? asString(payload.last_id) : '';
    if (!entries || !next || next === cursor || pages === MAX_PAGES) return { ...page, payload, entries };
    [earlier, cursor] = [entries, next];
  }
}

/** `said` is the backend's message, or where it redirects to. */
function explain(url: string, status: number, said: string, hasKey: boolean): [ProbeProblem, string] {
  if (isKeyRefusal(status)) {
    return ['wrong_key', hasKey ? `The key was refused (${status}).` : `This backend needs a key (${status}).`];
  }
  if (status >= 300 && status < 400) {
    return ['redirect', `${url} redirects to ${said}. Redirects are not followed; give that URL.`];
  }
  // LM Studio answers an unknown path with 200.
  if (status < 300 || status === 404 || status === 405) {
    return ['wrong_path', `${url} is not a model list (${status}). Check the path, which usually ends in /v1.`];
  }
  return ['other', `${url} answered ${status}: ${said}`];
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
