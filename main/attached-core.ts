import { callOwner } from '../proxy-core/cli/owner-api';
import { findOwner } from '../proxy-core/config/owner';
import type { Connection } from './connection';

/** Reaches the process that owns the data folder, if one is running. */
export async function attachToOwner(dataDir: string): Promise<Connection | null> {
  const owner = await findOwner(dataDir);
  if (!owner) return null;
  return {
    hosted: false,
    api: ({ path, ...init }) => callOwner(owner, path, init),
    close: async () => 'the server has stopped',
  };
}
