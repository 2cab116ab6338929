import { randomBytes } from 'node:crypto';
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

type Message = Pick<UpstreamRequest, 'headers'> & { body: readonly Buffer[] };

const RUN_PREFIX = `px-${randomBytes(16).toString('hex')}`;
let tagsGiven = 0;

/** Ours never repeat, whereas a client's may. */
export const isOwnTag = (tag: string): boolean => /^px-[0-9a-f]{33,}$/.test(tag);

/** Gives an attempt the id under which its engine's plugin will report it, and notes that id on the attempt. */
export function tagMessage(exchange: Exchange, attempt: Attempt, message: Message, reports: PluginReports): void {
  const { backend, kind } = attempt.target;
  if (!kind.plugin?.idEndpoints.includes(attempt.endpoint)) return;
  const { idHeader, idField } = kind.plugin;
  // A header is free. A field means another pass over the body, so it is set only when it will be of use.
  if (!idHeader && !reports.isReporting(backend.id)) return;

  const clientId = (idHeader && exchange.arrival.headers[idHeader]) || exchange.request?.body.value(idField);
  // An engine may refuse an id that is still running, as that of the answer which a follow-up replaces can be.
  if (clientId && attempt.purpose !== 'follow_up') {
    attempt.tag = asString(clientId) || undefined;
    return;
  }
  const tag = `${RUN_PREFIX}${tagsGiven++}`;
  attempt.tag = tag;
  if (idHeader) message.headers[idHeader] = tag;
  else message.body = JsonBody.parse(message.body).splicedParts({ [idField]: `"${tag}"` });
}
