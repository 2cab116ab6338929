import { findOwner } from '../proxy-core/config/owner';
import type { Connection } from './connection';

/** Reaches the process that owns the data folder, if one is running. */
export async function attachToOwner(dataDir: string): Promise<Connection | null> {
  const owner = await findOwner(dataDir);
  if (!owner) return null;
  return {
    hosted: false,
    api({ path, ...init }) {
      const headers = new Headers(init.headers);
      headers.set('authorization', `Bearer ${owner.token}`);
      return fetch(owner.origin + path, { ...init, headers, redirect: 'error' });
    },
    close: async () => 'the server has stopped',
  };
}
