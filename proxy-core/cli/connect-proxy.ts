import { connectAddress } from '../admin/connect-target';
import type { ConfigStore } from '../config/store';
import type { UserKeys } from '../connect/connect';
import { ConnectError } from '../connect/connect-error';
import type { ApiErrorBody } from '../contract/config-api';
import type { ConnectTarget } from '../contract/connect';
import { originOf } from '../relay/listener';
import type { ConnectFlags } from './connect';
import { type ApiCall, withApi } from './owner-api';
import { withTrialFleet } from './trial-fleet';
import { withTrialStore } from './trial-store';

/** What `connect` needs of a proxy, whether it is ours, someone else's, or not running. */
interface Proxy {
  target(model: string): Promise<ConnectTarget>;
  keys: UserKeys;
}

const PATIENCE_MS = 5000;

export function withProxy(
  flags: ConnectFlags,
  key: string | undefined,
  use: (proxy: Proxy) => Promise<void>,
): Promise<void> {
  if (flags.url !== undefined) return use(othersProxy(rootOf(flags.url), key));
  const withoutOwner = async (store: ConfigStore) => {
    const origin = originOf(store.snapshot.settings);
    const isTaken = await callerOf(origin)('/health').then(
      ({ ok }) => ok,
      () => false,
    );
    return use(isTaken ? othersProxy(origin, key) : stoppedProxy(store, origin));
  };
  return withApi(
    flags,
    (call) => use(ownProxy(call)),
    () => withTrialStore(flags, withoutOwner),
  );
}

export function ownProxy(call: ApiCall): Proxy {
  return {
    target: async (model) => answerOf(await call(`/v1/connect/target?${new URLSearchParams({ model })}`)),
    keys: keysThrough(call),
  };
}

/** Its lock file is out of reach, so the model is looked up as any client would. */
function othersProxy(origin: string, key: string | undefined): Proxy {
  const call = callerOf(origin);
  return {
    async target(model) {
      const headers = key ? { authorization: `Bearer ${key}` } : undefined;
      const response = await call(`/v1/models/${encodeURIComponent(model)}`, { headers });
      if (response.status === 401 && !key) {
        throw new ConnectError(`${origin} asks for a user key. Get one from its admin, and pass it with --key-file.`);
      }
      const { tandem } = await answerOf<{ tandem?: { context_length: number | null } }>(response);
      return { origin, key_needed: false, context_length: tandem?.context_length ?? null };
    },
    keys: keysThrough(call),
  };
}

function stoppedProxy(store: ConfigStore, origin: string): Proxy {
  const refuse = () => Promise.reject(new ConnectError('Keys are made and revoked only while Tandem Dash runs.'));
  return {
    target: (model) =>
      withTrialFleet(store, async ({ fleet, router }) => {
        await fleet.settled(PATIENCE_MS);
        const route = router.resolve(model);
        console.log('Tandem Dash is not running; start it before the agent.');
        if (!route) console.log(router.explain(model).reason);
        const context_length = route ? router.contextLength(route.target) : null;
        return { ...connectAddress(origin, store.snapshot.access), context_length };
      }),
    keys: { create: refuse, revoke: refuse, exists: async (id) => store.snapshot.users.some((user) => user.id === id) },
  };
}

function keysThrough(call: ApiCall): UserKeys {
  const user = (id: string) => `/v1/config/users/${encodeURIComponent(id)}`;
  return {
    async create(label) {
      const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ label }) };
      const { id, key } = await answerOf<{ id: string; key: string }>(await call('/v1/config/users', init));
      return { id, key };
    },
    exists: async (id) => (await call(user(id))).ok,
    async revoke(id) {
      const response = await call(user(id), { method: 'DELETE' });
      if (!response.ok) await answerOf(response);
    },
  };
}

function callerOf(origin: string): ApiCall {
  return (path, init) =>
    fetch(origin + path, { ...init, redirect: 'error', signal: AbortSignal.timeout(PATIENCE_MS) }).catch((error) => {
      throw new ConnectError(`${origin} does not answer: ${(error.cause ?? error).message}`);
    });
}

export async function answerOf<Body>(response: Response): Promise<Body> {
  const body = (await response.json().catch(() => null)) as (Body & Partial<ApiErrorBody>) | null;
  if (response.ok && body) return body;
  throw new ConnectError(body?.error?.message ?? `${response.url} does not answer as Tandem Dash does.`);
}

/** Takes the base URL as well. A path before `/v1` is a reverse proxy's, and stays. */
function rootOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed?.protocol.startsWith('http')) throw new ConnectError('--url: Give an address such as http://host:8484.');
  return parsed.origin + parsed.pathname.replace(/(\/v1)?\/*$/, '');
}
