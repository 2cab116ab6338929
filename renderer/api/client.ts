import { create } from 'zustand';
import { ApiError, accepted } from '../../proxy-core/contract/api-error';

/** Another editor saved first. */
export const isConflict = (error: unknown): boolean => error instanceof ApiError && error.status === 409;

export const useSignInNeeded = create(() => false);

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** Resolves with a successful response only. */
export async function send(method: Method, path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const content = body !== undefined && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(path, { method, signal, ...content }).catch(() => {
    throw new ApiError(0, undefined, 'Tandem Dash is not answering. Check that it is still running.');
  });
  if (response.status === 401) useSignInNeeded.setState(true);
  return accepted(response);
}

async function call<T>(method: Method, path: string, body?: unknown, signal?: AbortSignal): Promise<T> {
  const response = await send(method, path, body, signal);
  return response.status === 204 ? (undefined as T) : response.json();
}

export const api = {
  get: <T>(path: string, signal?: AbortSignal) => call<T>('GET', path, undefined, signal),
  post: <T>(path: string, body: unknown = {}) => call<T>('POST', path, body),
  put: <T>(path: string, body: unknown) => call<T>('PUT', path, body),
  patch: <T>(path: string, body: unknown) => call<T>('PATCH', path, body),
  delete: <T = void>(path: string) => call<T>('DELETE', path),
};

/** Adds the parameters that have a value to the path's query. */
export function withQuery(path: string, params: Record<string, string | number | boolean | null | undefined>): string {
  const given = Object.entries(params).filter(([, value]) => value !== null && value !== undefined && value !== '');
  if (given.length === 0) return path;
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return `${path}${path.includes('?') ? '&' : '?'}${query}`;
}
