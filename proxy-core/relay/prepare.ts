import type { IncomingHttpHeaders } from 'node:http';
import { type Link, linkTo } from '../backends/link';
import type { Target } from '../backends/target';
import { resultOf } from '../base/slices';
import type { Endpoint } from '../contract/kind';
import { ENDPOINT_FACTS } from '../protocols/endpoints';
import { Refusal } from '../protocols/failure';
import { asObject } from '../protocols/json';
import { translateMessages } from '../protocols/messages/translate';
import { translateResponses } from '../protocols/responses/translate';
import type { ClientRequest } from './client-request';
import type { Arrival } from './exchange';
import type { Wording } from './outlet';
import { PassedWording } from './passed-wording';
import type { Destination } from './sender';
import { TranslatedWording } from './translated-wording';

/** A client's request made ready for one backend. Each try starts again from the client's own bytes. */
export interface Prepared extends Destination {
  body: readonly Buffer[];
  wording: Wording;
  notes: string[];
}

const ONLY_USAGE = '{"include_usage":true}';
const ANTHROPIC_HEADERS = ['anthropic-version', 'anthropic-beta'];

/** Only a translation takes time. Throws a `Refusal` when the backend cannot take the request. */
export function prepare(arrival: Arrival, request: ClientRequest, target: Target): Prepared | Promise<Prepared> {
  const { backend, kind, model } = target;
  const link = linkTo(backend);
  const translated = link.translated.includes(arrival.endpoint);
  const endpoint = translated ? 'chat' : arrival.endpoint;
  const path = link.paths[endpoint];
  if (!path) {
    const message = `The backend "${backend.id}" (${kind.label}) does not serve ${ENDPOINT_FACTS[endpoint].path}.`;
    throw new Refusal({ status: 404, code: 'unsupported_route', message });
  }
  const headers = upstreamHeaders(arrival.headers, link, endpoint);
  if (kind.bearerOnChat && endpoint === 'chat' && backend.key) headers.authorization = `Bearer ${backend.key}`;
  if (kind.hasOwnConductor && (backend.harness === 'on' || arrival.own)) headers['x-tandem'] = 'raw';
  const askUsage = request.stream && kind.needsUsageFlag && backend.inject_usage;

  if (translated) {
    const translate = arrival.endpoint === 'messages' ? translateMessages : translateResponses;
    const { dialect, continuation } = kind;
    return resultOf(translate(request.body, { model, dialect, continuation, askUsage })).then((translation) => {
      const wording = new TranslatedWording(translation, request.stream);
      return { target, endpoint, path, headers, body: translation.body, wording, notes: translation.notes };
    });
  }

  const { protocol, hasUsageFlag } = ENDPOINT_FACTS[endpoint];
  const streamOptions = request.body.value('stream_options');
  const addsUsage = askUsage && hasUsageFlag && asObject(streamOptions).include_usage !== true;
  const changes: Record<string, string> = { model: JSON.stringify(model) };
  if (addsUsage)
    changes.stream_options = streamOptions
      ? JSON.stringify({ ...asObject(streamOptions), include_usage: true })
      : ONLY_USAGE;
  const wording = new PassedWording(protocol, addsUsage, kind.cloud);
  return { target, endpoint, path, headers, body: request.body.splicedParts(changes), wording, notes: [] };
}

/** Client headers pass only by name, so a client's credentials never do. */
function upstreamHeaders(client: IncomingHttpHeaders, link: Link, endpoint: Endpoint): Record<string, string> {
  // Not a spread: V8 makes a new hidden class each time a key is added to one.
  const headers = Object.assign({}, link.postHeaders);
  const { forwardedHeaders } = link.kind;
  const speaksMessages = ENDPOINT_FACTS[endpoint].protocol === 'messages';
  for (const name of speaksMessages ? [...forwardedHeaders, ...ANTHROPIC_HEADERS] : forwardedHeaders) {
    const value = client[name];
    if (typeof value === 'string') headers[name] = value;
  }
  return headers;
}
