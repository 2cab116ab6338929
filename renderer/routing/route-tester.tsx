import clsx from 'clsx';
import { ArrowRight } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import type { RouteExplanation } from '../../proxy-core/contract/fleet';
import { withQuery } from '../api/client';
import { useApi } from '../api/queries';
import { Badge } from '../ui/badge';
import { Card } from '../ui/card';
import { Input } from '../ui/field';
import { TONE_TINT } from '../ui/tone';

const STEPS = [
  ['prefix', 'Prefix', 'backend/model'],
  ['pool', 'Pool', 'a pool’s id'],
  ['rule', 'Rule', 'the first match'],
  ['listed', 'Listed', 'a backend has it'],
  ['none', 'Refused', 'no clear match'],
] as const;

export function RouteTester({ models }: { models: string[] }) {
  const [typed, setTyped] = useState('');
  const model = typed.trim();
  const query = useApi<RouteExplanation>('config', withQuery('/v1/config/route', { model }), { enabled: model !== '' });
  const route = model ? query.data : undefined;
  return (
    <Card
      title="Where would a model id go?"
      description="The steps are tried in order, with the saved rules. Nothing is sent."
    >
      <Input
        aria-label="Model id"
        placeholder="Type a model id"
        suggestions={models}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <ol aria-label="Routing steps" className="mt-3 grid grid-cols-5 gap-2 text-xs">
        {STEPS.map(([step, name, meaning], index) => (
          <li
            key={step}
            aria-current={step === route?.step && 'step'}
            className={clsx(
              'rounded-lg px-2.5 py-2',
              step === route?.step ? TONE_TINT[step === 'none' ? 'bad' : 'accent'] : 'bg-sunken text-muted',
            )}
          >
            <span className="block font-semibold">
              {index + 1}. {name}
            </span>
            {meaning}
          </li>
        ))}
      </ol>
      <div role="status" className="mt-3 min-h-13 [overflow-wrap:anywhere]">
        <p className={clsx(!route && 'text-muted')}>
          {query.error?.message ?? route?.reason ?? 'The backend that would answer, and its fallbacks, appear here.'}
        </p>
        {route && <Targets targets={route.targets} />}
      </div>
    </Card>
  );
}

function Targets({ targets }: Pick<RouteExplanation, 'targets'>) {
  return (
    <ol className="mt-1 flex flex-wrap items-center gap-x-2 gap-y-1">
      {targets.map(({ backend, model, enabled }, index) => (
        <li key={`${backend}/${model}`} className="flex items-center gap-2">
          {index > 0 && (
            <ArrowRight role="img" aria-label="then, as a fallback" className="size-3.5 shrink-0 text-muted" />
          )}
          <span className="flex min-h-7 items-center gap-1.5 rounded-md border px-2">
            <Link href={`/backends/${backend}`} className="link">
              {backend}
            </Link>
            {model}
            {!enabled && <Badge tone="warn">Off</Badge>}
          </span>
        </li>
      ))}
    </ol>
  );
}
