import {
  type ConnectChange,
  type ConnectRequest,
  type ConnectTarget,
  NO_KEY,
  type UndoRequest,
} from '../contract/connect';
import { preview, writeFiles } from './carry-out';
import type { Client, Connection } from './clients/client';
import { leavingAlone } from './config-file';
import { ConnectError } from './connect-error';
import { type FilePlan, planConnect, planUndo } from './plan';
import { type OwnKey, type Receipt, readReceipt, removeReceipt, writeReceipt } from './receipt';

/** The proxy's user keys, however they are reached. */
export interface UserKeys {
  create(label: string): Promise<OwnKey>;
  exists(id: string): Promise<boolean>;
  revoke(id: string): Promise<void>;
}

/** Whose agent it is (`env` names their folders), and the proxy that it is to use. */
export interface Site {
  env: NodeJS.ProcessEnv;
  keys: UserKeys;
}

/** The most that every current model accepts. */
const MAX_OUTPUT_TOKENS = 16_384;
/** Stands in a preview for a key that is made only when the change is applied. */
const KEY_TO_COME = 'tdm-to-come';

/** `target.key` is a key that the user brought along. */
export async function connect(
  client: Client,
  request: ConnectRequest,
  target: ConnectTarget & { key?: string },
  { env, keys }: Site,
): Promise<ConnectChange> {
  const { model } = request;
  if (client.expands?.test(model)) {
    throw new ConnectError(
      `${client.label} would read part of "${model}" as a variable. Give the model another public id.`,
    );
  }
  const folder = client.folder(env);
  const earlier = await readReceipt(folder);
  const context = request.context_length ?? target.context_length;
  const plan = (key: string | undefined) =>
    planFiles(client, folder, earlier, {
      origin: target.origin,
      model,
      ...credentials(key),
      limits: limitsOf(context),
    });

  // A key outlives a change of model, and so do its budget and its history.
  let ownKey = earlier?.own_key && (await keys.exists(earlier.own_key.id)) ? earlier.own_key : null;
  const makesKey = !ownKey && !target.key && (target.key_needed || request.own_key);
  const notes = [
    ...(makesKey ? [`${client.label} gets a key of its own, listed under Users.`] : []),
    ...(context ? [] : [`The context length of ${model} is not known, so ${client.label} may compact too late.`]),
  ];
  let plans = await plan(makesKey ? KEY_TO_COME : (target.key ?? ownKey?.key));
  const change = preview(plans, notes, request.fingerprint);
  if (request.dry_run) return change;

  if (makesKey) {
    ownKey = await keys.create(client.label);
    plans = await plan(ownKey.key);
  }
  const files = plans.flatMap(({ receipt }) => receipt ?? []);
  // The receipt goes first: whatever is written after it can be undone.
  await leavingAlone(folder, () =>
    writeReceipt(folder, { model, origin: target.origin, context_length: context, own_key: ownKey, files }),
  );
  return { ...change, files: await writeFiles(folder, plans) };
}

export async function undo(client: Client, request: UndoRequest, { env, keys }: Site): Promise<ConnectChange> {
  const folder = client.folder(env);
  const receipt = await readReceipt(folder);
  if (!receipt) return preview([], [`${client.label} is not connected, so there is nothing to undo.`], undefined);

  const plans = await Promise.all(receipt.files.map((file) => planUndo(folder, file)));
  const ownKey = receipt.own_key;
  const hasKey = ownKey && (await keys.exists(ownKey.id).catch(() => true));
  const change = preview(plans, hasKey ? [`The key of ${client.label} will be revoked.`] : [], request.fingerprint);
  if (request.dry_run) return change;

  const files = await writeFiles(folder, plans);
  await removeReceipt(folder);
  if (hasKey) {
    await keys.revoke(ownKey.id).catch((error: Error) => {
      change.notes.push(`Revoking it failed, so delete it under Users. ${error.message}`);
    });
  }
  return { ...change, files };
}

const credentials = (key: string | undefined) => ({ key: key ?? NO_KEY, keyIsSecret: key !== undefined });

/** Engines such as vLLM refuse a request whose prompt and output limit together pass the window. */
function limitsOf(context: number | null): Connection['limits'] {
  return context ? { context, output: Math.min(MAX_OUTPUT_TOKENS, Math.floor(context / 4)) } : undefined;
}

function planFiles(
  client: Client,
  folder: string,
  earlier: Receipt | undefined,
  connection: Connection,
): Promise<FilePlan[]> {
  const files = client.files(folder);
  const written = earlier?.files ?? [];
  const outgrown = written.filter(({ name }) => !files.some((file) => file.name === name));
  return Promise.all([
    ...files.map((file) =>
      planConnect(
        folder,
        file,
        connection,
        written.find(({ name }) => name === file.name),
      ),
    ),
    ...outgrown.map((file) => planUndo(folder, file)),
  ]);
}
