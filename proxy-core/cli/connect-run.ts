import { readFile } from 'node:fs/promises';
import { CLIENTS } from '../connect/clients';
import type { Client } from '../connect/clients/client';
import { connect, undo } from '../connect/connect';
import { type ConnectChange, connectRequestSchema, type UndoRequest } from '../contract/connect';
import { StartError } from '../contract/start';
import { ownerApi } from './api';
import type { ConnectFlags } from './connect';
import { othersProxy, ownProxy, type ProxyAccess } from './connect-proxy';

/** This process writes the files, so they are those of whoever typed the command, whoever runs the proxy. */
export async function runConnect(name: string, flags: ConnectFlags): Promise<void> {
  const client = findClient(name);
  const key = flags.keyFile === undefined ? undefined : await readKey(flags.keyFile);
  const use = async ({ keys, target }: ProxyAccess): Promise<void> => {
    const site = { env: process.env, keys };
    if (flags.undo) return showThenWrite(flags, (step) => undo(client, step, site));

    const request = requestOf(flags);
    const found = { ...(await target(request.model)), key };
    await showThenWrite(flags, (step) => connect(client, { ...request, ...step }, found, site));
    if (!flags.dryRun) console.log(`${client.label} now uses ${request.model}. Start it with: ${client.command}`);
  };
  if (flags.url !== undefined) return use(othersProxy(rootOf(flags.url), key));
  const owner = await ownerApi(flags);
  return owner ? use(ownProxy(owner)) : (await import('./connect-stopped')).withStoppedProxy(flags, key, use);
}

/** Takes the base URL as well. A path before `/v1` is a reverse proxy's, and stays. */
function rootOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed?.protocol.startsWith('http')) throw new StartError('--url: Give an address such as http://host:8484.');
  return parsed.origin + parsed.pathname.replace(/(\/v1)?\/*$/, '');
}

async function showThenWrite(flags: ConnectFlags, run: (step: UndoRequest) => Promise<ConnectChange>): Promise<void> {
  const { files, notes, fingerprint } = await run({ dry_run: true });
  for (const { path, diff } of files) console.log(`--- ${path}\n+++ ${path}\n${diff}\n`);
  for (const note of notes) console.log(note);
  if (flags.dryRun) return console.log(files.length ? 'A dry run: nothing was written.' : 'No file needs to change.');

  const written = await run({ dry_run: false, fingerprint });
  for (const { path, action, backup } of written.files) {
    console.log(`${action === 'delete' ? 'Deleted' : 'Wrote'} ${path}${backup ? `; its backup is ${backup}` : ''}`);
  }
  for (const note of written.notes) if (!notes.includes(note)) console.log(note);
}

/** By its id or by its command, such as `claude`. */
function findClient(name: string): Client {
  const client = Object.values(CLIENTS).find(({ id, command }) => [id, command].includes(name.toLowerCase()));
  if (!client) throw new StartError(`There is no client "${name}". Choose among ${Object.keys(CLIENTS).join(', ')}.`);
  return client;
}

function requestOf({ model, context, ownKey }: ConnectFlags) {
  if (!model?.trim()) throw new StartError('Name the model with --model. GET /v1/models lists the ids.');
  const context_length = context === undefined ? undefined : Number(context);
  const { data, error } = connectRequestSchema.safeParse({ model, context_length, own_key: ownKey });
  if (data) return data;
  const [issue] = error.issues;
  throw new StartError(`${issue?.path[0] === 'model' ? '--model' : '--context'}: ${issue?.message}.`);
}

async function readKey(path: string): Promise<string> {
  const text = await readFile(path, 'utf8').catch((error: Error) => {
    throw new StartError(`--key-file: ${error.message}`);
  });
  const key = text.trim();
  if (!/^[!-~]+$/.test(key)) throw new StartError(`--key-file: ${path} must hold the key and nothing else.`);
  return key;
}
