import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type ClientStatus, NO_KEY } from '../contract/connect';
import type { Client } from './clients/client';
import { ConfigFile } from './config-file';
import { ConnectError } from './connect-error';
import { describePath } from './document';
import { stillStands } from './edits';
import { readReceipt } from './receipt';

export async function statusOf(client: Client, env: NodeJS.ProcessEnv): Promise<ClientStatus> {
  const { id, label, command } = client;
  const folder = client.folder(env);
  const files = client.files(folder).map(({ name }) => join(folder, name));
  const found = existsSync(folder);
  const status: ClientStatus = { id, label, command, files, found, connection: null, changed: [], problem: null };
  try {
    const receipt = await readReceipt(folder);
    if (receipt) {
      const { model, origin, context_length, own_key } = receipt;
      const keyless = receipt.files.some(({ edits }) => edits.some(({ value }) => value === NO_KEY));
      status.connection = { model, origin, context_length, key_id: own_key?.id ?? null, keyless };
    }
    for (const path of files) {
      const { document } = await ConfigFile.read(path);
      const edits = receipt?.files.find(({ name }) => join(folder, name) === path)?.edits ?? [];
      status.changed.push(
        ...edits.filter((edit) => !stillStands(document, edit)).map((edit) => describePath(edit.path)),
      );
    }
  } catch (error) {
    if (!(error instanceof ConnectError)) throw error;
    status.problem = error.message;
  }
  return status;
}
