import type { IncomingMessage, OutgoingHttpHeaders, RequestListener, ServerResponse } from 'node:http';
import { unescape as unescapePath } from 'node:querystring';
import type { Fleet } from '../backends/fleet';
import type { ConfigSource } from '../contract/config';
import { ENDPOINTS, type Endpoint } from '../contract/kind';
import { ENDPOINT_FACTS } from '../protocols/endpoints';
import { errorBody } from '../protocols/errors';
import { type Failure, Refusal, toFailure } from '../protocols/failure';
import { corsHeaders, preflightHeaders } from './cors';
import { CLIENT_LEFT, Exchange } from './exchange';
import { admitCaller, placeOf } from './gate';
import { modelEntry, modelList } from './model-list';
import { forbidden } from './permission';
import { readBody } from './read-body';
import type { Relay } from './relay';
import { HttpReply, replyWhole } from './reply';
import type { Router } from './router';
import { SESSION_DOOR_PATH, type SessionDoorServices, sessionDoor } from './session-door';

export interface FrontDoorServices extends SessionDoorServices {
  config: ConfigSource;
  fleet: Fleet;
  router: Router;
  relay: Relay;
  /** Takes every path that is not a model route, once the Host and Origin have passed. */
  admin(request: IncomingMessage, response: ServerResponse, local: boolean): Promise<void>;
}

const ENDPOINT_OF_PATH = new Map(ENDPOINTS.map((endpoint) => [ENDPOINT_FACTS[endpoint].path, endpoint]));
const MODELS_PATH = /^\/v1\/models(?:\/(.*))?$/;

/** Sorts each HTTP request to the relay, the model list, the library or the admin API, each behind its rule of the gate. */
export function frontDoor(services: FrontDoorServices): RequestListener {
  return (request, response) => {
    const url = request.url ?? '';
    const query = url.indexOf('?');
    const path = query === -1 ? url : url.slice(0, query);
    const endpoint = ENDPOINT_OF_PATH.get(path);
    const served =
      endpoint && request.method === 'POST'
        ? relayRequest(services, endpoint, request, response)
        : serveOther(services, path, request, response);
    served.catch((error) => refuse(request, response, toFailure(error)));
  };
}

function relayRequest(
  { config, relay }: FrontDoorServices,
  endpoint: Endpoint,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<unknown> {
  const { headers } = request;
  const { caller, refusal, corsOrigin } = admitCaller(request, config.snapshot);
  const exchange = new Exchange({
    endpoint,
    caller,
    headers,
    reply: new HttpReply(response),
    replyHeaders: corsHeaders(corsOrigin),
  });
  response.on('close', () => response.writableEnded || exchange.stop(CLIENT_LEFT));
  return relay.serve(exchange, refusal ? Promise.reject(new Refusal(refusal)) : readBody(request, response, exchange));
}

async function serveOther(
  services: FrontDoorServices,
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (SESSION_DOOR_PATH.test(path)) return sessionDoor(services, path, request, response);
  const { headers, method } = request;
  const { access } = services.config.snapshot;
  const models = MODELS_PATH.exec(path);
  if (models && (method === 'GET' || method === 'HEAD')) return listModels(services, models[1], request, response);

  const isModelRoute = models !== null || ENDPOINT_OF_PATH.has(path);
  const preflight = isModelRoute && method === 'OPTIONS' && preflightHeaders(headers, access);
  if (preflight) return void response.writeHead(204, preflight).end();

  const place = placeOf(request, access);
  if (place.refusal) throw new Refusal(place.refusal);
  if (!isModelRoute) return services.admin(request, response, place.local);
  // On this status Codex falls back to HTTP at once.
  if (headers.upgrade?.toLowerCase() === 'websocket') {
    throw new Refusal({ status: 426, code: 'websocket_unsupported', message: 'Websockets are not served. Use POST.' });
  }
  const allow = models ? 'GET' : 'POST';
  refuse(request, response, { status: 405, code: 'method_not_allowed', message: `${path} takes ${allow}.` }, { allow });
}

async function listModels(
  { config, fleet, router }: FrontDoorServices,
  encodedId: string | undefined,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { caller, refusal, corsOrigin } = admitCaller(request, config.snapshot);
  const cors = corsHeaders(corsOrigin);
  if (refusal) return refuse(request, response, refusal, cors);
  await fleet.settled();
  const listing = router.listing();
  const models = listing.filter(({ target }) => !forbidden(caller, target));
  if (!encodedId)
    return replyWhole(response, 200, cors, modelList(models.length === listing.length ? listing : models));

  const id = unescapePath(encodedId);
  const { target } = router.resolve(id) ?? {};
  const model = models.find((listed) => listed.id === id) ?? models.find((listed) => listed.target === target);
  if (model) return replyWhole(response, 200, cors, JSON.stringify(modelEntry({ ...model, id })));
  refuse(
    request,
    response,
    { status: 404, code: 'model_not_found', message: `The model "${id}" is not listed.` },
    cors,
  );
}

function refuse(
  request: IncomingMessage,
  response: ServerResponse,
  failure: Failure,
  headers: OutgoingHttpHeaders = {},
): void {
  const protocol = 'anthropic-version' in request.headers ? 'messages' : 'chat';
  if (response.headersSent) response.destroy();
  else replyWhole(response, failure.status, headers, errorBody(protocol, failure));
}
