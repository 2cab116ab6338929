import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { unescape as unescapePath } from 'node:querystring';
import type { TurnConductor } from '../conductor/conductor';
import type { Holder } from '../conductor/library/addresses';
import type { Desk, Visitor } from '../conductor/library/desk';
import type { ConfigSnapshot, ConfigSource } from '../contract/config';
import { errorBody } from '../protocols/errors';
import { Refusal, toFailure } from '../protocols/failure';
import { clientKindOf } from './client-kind';
import { corsHeaders, preflightHeaders } from './cors';
import { type Admission, admitCaller, type Caller, callerOf, LOCAL_CALLER } from './gate';
import { readBody } from './read-body';
import type { Relay } from './relay';
import { replyWhole } from './reply';

export interface SessionDoorServices {
  config: ConfigSource;
  conductor: TurnConductor;
  relay: Relay;
}

/** Everything under `/s/` ends here, so that a token can never reach another route. */
export const SESSION_DOOR_PATH = /^\/(?:s\/|v1\/(?:library|laya)(?:\/|$))/;
const TOKEN_AND_ROUTE = /^(?:\/s\/([^/]*))?(.*?)\/?$/;
const LIBRARY_ROUTE = /^\/v1\/library(?:\/([^/]+))?$/;
const LAYA_ROUTE = '/v1/laya/ask';

/** Serves the library and Laya. A session's token stands in for its user's key; without one, the gate decides. */
export async function sessionDoor(
  { config, conductor, relay }: SessionDoorServices,
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { headers, method } = request;
  const [, token, route = ''] = TOKEN_AND_ROUTE.exec(path) ?? [];
  const holder = token ? conductor.addresses.find(token) : undefined;
  const vouched = holder && callerBehind(holder, config.snapshot);
  const { caller, refusal, corsOrigin }: Admission = vouched
    ? { caller: vouched, refusal: undefined, corsOrigin: headers.origin }
    : admitCaller(request, config.snapshot);
  const reply = (status: number, more: OutgoingHttpHeaders, body: string): void => {
    const always = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' };
    replyWhole(response, status, { ...corsHeaders(corsOrigin), ...always, ...more }, body);
  };

  const allow = route === LAYA_ROUTE ? 'POST' : LIBRARY_ROUTE.test(route) && 'GET';
  const access = vouched
    ? { ...config.snapshot.access, allowed_origins: [`${headers.origin}`] }
    : config.snapshot.access;
  const preflight = allow && method === 'OPTIONS' && preflightHeaders(headers, access);
  if (preflight) return void response.writeHead(204, preflight).end();

  try {
    if (refusal) throw new Refusal(refusal);
    if (!allow || !conductor.enabled) {
      const only = `This address serves only /v1/library and ${LAYA_ROUTE}.`;
      throw new Refusal({ status: 404, code: 'not_found', message: allow ? 'The conductor is switched off.' : only });
    }
    if (method !== allow)
      throw new Refusal({ status: 405, code: 'method_not_allowed', message: `${route} takes ${allow}.` });
    const id = (vouched && token) || caller.user?.id || (request.socket.remoteAddress ?? '');
    const visitor = { holder, id, user: caller.name, clientKind: clientKindOf(headers), ask: relay.askAs(caller) };
    const answer = await answerTo(conductor.desk, visitor, route, request, response);
    if (typeof answer === 'string') reply(200, { 'content-type': 'text/markdown; charset=utf-8' }, answer);
    else reply(200, {}, JSON.stringify(answer));
  } catch (error) {
    const failure = toFailure(error);
    const wait = failure.retryAfterSeconds && { 'retry-after': `${failure.retryAfterSeconds}` };
    reply(failure.status, { ...wait, ...(allow && failure.status === 405 && { allow }) }, errorBody('chat', failure));
  }
}

/** A token opens no more than its user's key does now, and a stranger's opens nothing. */
function callerBehind({ account }: Holder, { users, access }: ConfigSnapshot): Caller | undefined {
  if (account === 'local') return access.trust_loopback ? LOCAL_CALLER : undefined;
  const user = users.find(({ id, enabled }) => id === account && enabled);
  return user && callerOf(user);
}

async function answerTo(
  desk: Desk,
  visitor: Visitor,
  route: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<object | string> {
  if (route === LAYA_ROUTE) {
    const left = new AbortController();
    response.on('close', () => left.abort());
    const body = await readBody(request, response);
    return desk.ask(visitor, JSON.parse(body.bytes.toString()), left.signal);
  }
  const name = LIBRARY_ROUTE.exec(route)?.[1];
  if (!name) return desk.list(visitor);
  if (name !== 'search') return desk.read(visitor, unescapePath(name));
  return desk.search(visitor, Object.fromEntries(new URL(request.url ?? '', 'http://localhost').searchParams));
}
