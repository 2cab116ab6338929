import { sha256 } from '../../base/sha256';
import type { User } from '../../contract/config';
import { asObject, asString } from '../../protocols/json';
import type { Turn } from '../port';

/** These serve several people through one key. */
const SHARED_CLIENTS = new Set(['open-webui']);
const PERSON_HEADERS = ['x-tandem-user', 'x-openwebui-user-id', 'x-openwebui-user-email'];
export const OWNER_ID = /^(?:local|user-([\w-]+))(?:@([\p{L}\p{N}-]*)-[0-9a-f]{16})?$/u;

export type Caller = Pick<Turn, 'account' | 'clientKind' | 'headers' | 'clientBody'>;

/** Whom a request is made for, when it says so. */
export function personOf({ clientKind, headers, clientBody: body }: Caller): string | undefined {
  const user = body.value('user');
  // Claude Code's user id changes with each session.
  const ofMessages = clientKind !== 'claude-code' && asObject(body.value('metadata')).user_id;
  const named = [
    ...PERSON_HEADERS.map((name) => headers[name]),
    user,
    asObject(user).id,
    body.value('safety_identifier'),
  ];
  return [...named, ofMessages].map((name) => (typeof name === 'number' ? `${name}` : asString(name))).find(Boolean);
}

/**
 * Whose notes a request may see, as a folder's name. It goes by the key's id, since labels may repeat or pass to
 * someone else, and a person is always within a key, so that no header reaches another key's notes.
 */
export function ownerOf(caller: Caller, person: string | undefined): string | undefined {
  if (caller.account === null) return undefined;
  if (!person) return SHARED_CLIENTS.has(caller.clientKind) ? undefined : ownerOfAccount(caller.account);
  const hash = sha256(person).slice(0, 16);
  return `${ownerOfAccount(caller.account)}@${slugOf(person)}-${hash}`;
}

export const ownerOfAccount = (account: string): string => (account === 'local' ? account : `user-${account}`);

export function ownerLabel(owner: string, users: readonly User[]): string {
  const [, id, person] = OWNER_ID.exec(owner) ?? [];
  const account = id ? (users.find((user) => user.id === id)?.label ?? `Deleted key ${id}`) : 'local';
  return person === undefined ? account : `${account} · ${person || 'unnamed'}`;
}

/** Safe in a file's name on every system. */
export function slugOf(text: string): string {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...words.join('-')].slice(0, 28).join('').replace(/-$/, '');
}
