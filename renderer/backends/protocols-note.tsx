import type { BackendFields } from '../../proxy-core/contract/config';
import type { KindInfo } from '../../proxy-core/contract/kind';
import {
  TRANSLATABLE_ENDPOINTS,
  type TranslatableEndpoint,
  translatedEndpoints,
} from '../../proxy-core/contract/protocol-choice';
import { Facts } from '../ui/stat';

const ROUTE_NAMES: Record<TranslatableEndpoint, string> = {
  messages: 'Messages (Claude Code)',
  responses: 'Responses (Codex)',
};

type Choices = Pick<BackendFields, 'protocols' | 'harness'>;

function treatmentOf(endpoint: TranslatableEndpoint, kind: KindInfo, backend: Choices): string {
  const native = kind.endpoints.includes(endpoint);
  if (!translatedEndpoints(kind, backend).includes(endpoint)) {
    if (!native) return `Not translated, though ${kind.label} is not known to have this route.`;
    return kind.cloud
      ? 'Passed as sent, which keeps caching and signed reasoning. The conductor does not act on a cloud’s own route.'
      : 'Passed as sent. The conductor does not act on it.';
  }
  if (backend.protocols === 'translate') return 'Translated to chat completions.';
  if (!native) return `Translated to chat completions, since ${kind.label} has no such route.`;
  return kind.doubtful_endpoints.includes(endpoint)
    ? 'Translated to chat completions, since the engine’s own route may be missing or faulty.'
    : 'Translated to chat completions, so that the conductor can act.';
}

/** What the chosen `protocols` value does with each route, on this kind. */
export function ProtocolsNote({ kind, backend }: { kind: KindInfo; backend: Choices }) {
  return (
    <div className="col-span-full rounded-lg bg-sunken px-3 py-2.5 text-xs">
      <Facts
        facts={TRANSLATABLE_ENDPOINTS.map((endpoint) => [ROUTE_NAMES[endpoint], treatmentOf(endpoint, kind, backend)])}
      />
    </div>
  );
}
