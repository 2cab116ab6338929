import { linkTo } from '../backends/link';
import type { Target } from '../backends/target';
import { resolveFeatures } from '../contract/switches';
import { asArray, asObject, isObject, type JsonObject } from '../protocols/json';
import { JsonBody } from '../protocols/json-body';
import { Blobs } from '../protocols/pivot/blobs';
import { parseExact, stringifyExact } from '../protocols/pivot/exact-json';
import { historyField } from './chat-request';
import type { PlanKit } from './plan/plan-kit';
import { shapeOf } from './plan/shapes';
import { mayHoldLines, withoutStatusLines } from './plan/status-words';
import type { Source } from './port';
import { requestedMode } from './requested-mode';

/**
 * A client sends back what the conductor put into a conversation on one backend: status lines, and the session's
 * address in a summary or a tool call. This keeps both from a backend that would not have been given them.
 */
export function withoutTraces(kit: PlanKit, source: Source, body: JsonBody, target: Target): JsonBody {
  const { endpoint, headers } = source.arrival;
  const anyOn = kit.config.snapshot.backends.some(({ harness }) => harness === 'on');
  if (!(anyOn || kit.addresses.anyValid) || requestedMode(headers) === 'off') return body;

  const { backend, kind, settings } = target;
  // The plan takes the lines out of such a turn itself.
  const planned = backend.harness === 'on' && (endpoint === 'chat' || linkTo(backend).translated.includes(endpoint));
  const getsAddress = planned && resolveFeatures('on', kind.cloud, settings?.features).packages === 'on';
  if (getsAddress) return body;
  const hasLines = anyOn && !planned && mayHoldLines(body);
  if (!hasLines && !kit.addresses.mayBeIn(body)) return body;

  const blobs = new Blobs();
  const given = blobs.takeFrom(body, historyField(body));
  let json = kit.addresses.withoutTokens(given);
  if (hasLines) json = withoutLines(kit, source, json, target);
  return json === given ? body : JsonBody.parse(blobs.putInto(json));
}

function withoutLines(kit: PlanKit, { arrival, clientKind }: Source, json: string, { kind }: Target): string {
  const body = JsonBody.parse(Buffer.from(json));
  const field = historyField(body);
  const history = asArray(parseExact(body.raw(field)?.toString() ?? '[]'));
  const system = body.value('system') ?? body.value('instructions');
  const messages = [...(system ? [{ role: 'system', content: system }] : []), ...history.filter(isObject)];
  const offersTools = !body.items('tools').next().done;
  const { shapes } = kit.documents.shapes.current.value;
  // A compaction may hold the history as a transcript, in a user message.
  const compacts =
    shapeOf({ client: clientKind, headers: arrival.headers, messages, offersTools }, shapes)?.kind === 'compaction';

  const left = history.flatMap((item) => {
    const { role, type } = asObject(item);
    if (!isObject(item) || !(compacts || role === 'assistant' || type === 'reasoning')) return [item];
    const clean = withoutStatusLines(item, kind.dialect.requiresReasoning);
    // Chat templates want roles to alternate, while the other protocols refuse an empty item.
    return clean !== item && arrival.endpoint !== 'chat' && isHollow(clean) ? [] : [clean];
  });
  if (history.every((item, at) => left[at] === item)) return json;
  return body.splice({ [field]: stringifyExact(left) }).toString();
}

function isHollow({ content, summary }: JsonObject): boolean {
  return !(typeof content === 'string' && content) && asArray(content).length + asArray(summary).length === 0;
}
