import type { UserKeys } from '../connect/connect';
import { ConnectError } from '../connect/connect-error';
import { ApiError } from '../contract/api-error';
import type { ConnectTarget } from '../contract/connect';
import { type Api, apiAt } from './api';

/** What `connect` needs of a proxy, whether it is ours, someone else's, or not running. */
export interface ProxyAccess {
  target(model: string): Promise<ConnectTarget>;
  keys: UserKeys;
}

export const PATIENCE_MS = 5000;

export function ownProxy(api: Api): ProxyAccess {
  return {
    target: (model) => api.call('GET', `/v1/connect/target?${new URLSearchParams({ model })}`),
    keys: keysThrough(api),
  };
}

/** Its lock file is out of reach, so the model is looked up as any client would. */
export function othersProxy(origin: string, key: string | undefined): ProxyAccess {
  return {
    async target(model) {
      const { tandem } = await apiAt(origin, key, PATIENCE_MS)
        .call<{ tandem?: { context_length: number | null } }>('GET', `/v1/models/${encodeURIComponent(model)}`)
        .catch((error) => {
          if (key || !(error instanceof ApiError && error.status === 401)) throw error;
          throw new ConnectError(`${origin} asks for a user key. Get one from its admin, and pass it with --key-file.`);
        });
      return { origin, key_needed: false, context_length: tandem?.context_length ?? null };
    },
    keys: keysThrough(apiAt(origin, undefined, PATIENCE_MS)),
  };
}

function keysThrough(api: Api): UserKeys {
  const user = (id: string) => `/v1/config/users/${encodeURIComponent(id)}`;
  return {
    async create(label) {
      const { id, key } = await api.call<{ id: string; key: string }>('POST', '/v1/config/users', { label });
      return { id, key };
    },
    exists: (id) =>
      api.call('GET', user(id)).then(
        () => true,
        (error) => (error instanceof ApiError ? false : Promise.reject(error)),
      ),
    revoke: (id) => api.call('DELETE', user(id)),
  };
}
