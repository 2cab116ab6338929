import type { UpstreamRequest } from '../backends/upstream';
import type { LedgerRow } from '../contract/ledger';
import { asString } from '../protocols/json';
import { JsonBody } from '../protocols/json-body';
import type { Attempt } from './attempt';
import type { Exchange } from './exchange';

/** What the relay knows of the engines' plugins. */
export interface PluginReports {
  isReporting(backendId: string): boolean;
  /** Called once the row is recorded. */
  expect(exchange: Exchange, row: LedgerRow): void;
}

type Message = Pick<UpstreamRequest, 'headers'> & { body: Buffer };

/** Ours never repeat, whereas a client's may. */
export const isOwnTag = (tag: string): boolean => /^px-[0-9a-f]{33,}$/.test(tag);

/** Gives an attempt the id under which its engine's plugin will report it, and notes that id on the attempt. */
export function tagged(exchange: Exchange, attempt: Attempt, message: Message, reports: PluginReports): Message {
  const { backend, kind } = attempt.target;
  if (!kind.plugin?.idEndpoints.includes(attempt.endpoint)) return message;
  const { idHeader, idField } = kind.plugin;
  // A header is free. A field means another pass over the body, so it is set only when it will be of use.
  if (!idHeader && !reports.isReporting(backend.id)) return message;

  const clientId = (idHeader && message.headers[idHeader]) || exchange.request?.body.value(idField);
  // An engine may refuse an id that is still running, as that of the answer which a follow-up replaces can be.
  if (clientId && attempt.purpose !== 'follow_up') {
    attempt.tag = asString(clientId) || undefined;
    return message;
  }
  const tag = `px-${exchange.id.replaceAll('-', '')}${exchange.attempts.length.toString(16)}`;
  attempt.tag = tag;
  return idHeader
    ? { body: message.body, headers: { ...message.headers, [idHeader]: tag } }
    : { body: JsonBody.parse(message.body).splice({ [idField]: `"${tag}"` }), headers: message.headers };
}
