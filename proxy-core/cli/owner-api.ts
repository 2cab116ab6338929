import { findOwner, type Owner } from '../config/owner';
import { readStartup } from '../config/startup';
import type { ApiErrorBody } from '../contract/config-api';
import { StartError, type StartFlags } from '../contract/start';

export type ApiCall = (path: string, init?: RequestInit) => Promise<Response>;

/** Runs `use` against the admin API of the data folder's owner, or `withoutOwner` when none is running. */
export async function withApi<T>(
  flags: StartFlags,
  use: (call: ApiCall) => Promise<T>,
  withoutOwner?: () => Promise<T>,
): Promise<T> {
  const { dataDir } = readStartup(flags, process.env);
  const owner = await findOwner(dataDir);
  if (owner) return use((path, init) => callOwner(owner, path, init));
  if (withoutOwner) return withoutOwner();
  throw new StartError(`Tandem Dash is not running on ${dataDir}. Start the app or \`tandem-dash serve\` first.`);
}

export function callOwner({ origin, token }: Owner, path: string, init?: RequestInit): Promise<Response> {
  const headers = new Headers(init?.headers);
  headers.set('authorization', `Bearer ${token}`);
  return fetch(origin + path, { ...init, headers, redirect: 'error' });
}

/** The body of an answer. A refusal is thrown in the API's own words. */
export async function bodyOf<Body>(response: Response): Promise<Body> {
  if (!response.ok) throw new StartError(((await response.json()) as ApiErrorBody).error.message);
  return (await response.json()) as Body;
}
