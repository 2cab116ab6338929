import type { LedgerRow } from '../../proxy-core/contract/ledger';
import type { RunningRequest } from '../../proxy-core/contract/live';
import { type Outcome, outcomeOf } from '../../proxy-core/contract/usage';
import { Badge } from '../ui/badge';
import type { Tone } from '../ui/tone';

export type AnyRequest = LedgerRow | RunningRequest;

export const isRunning = (request: AnyRequest): request is RunningRequest => 'state' in request;

export const OUTCOME_LOOKS: Record<Outcome, { label: string; tone: Tone }> = {
  ok: { label: 'Answered', tone: 'good' },
  error: { label: 'Failed', tone: 'bad' },
  refused: { label: 'Refused', tone: 'warn' },
  cancelled: { label: 'Cancelled', tone: 'neutral' },
};

const STATE_LABELS: Record<RunningRequest['state'], string> = {
  waiting: 'Waiting',
  thinking: 'Thinking',
  tool_call: 'Tool call',
  writing: 'Writing',
};

export function OutcomeBadge({ request }: { request: AnyRequest }) {
  if (isRunning(request)) {
    return (
      <Badge tone="accent">
        <span aria-hidden className="size-1.5 rounded-full bg-accent" />
        {STATE_LABELS[request.state]}
      </Badge>
    );
  }
  const { label, tone } = OUTCOME_LOOKS[outcomeOf(request)];
  return (
    <Badge tone={tone} title={request.error_message ?? undefined}>
      {label}
    </Badge>
  );
}
