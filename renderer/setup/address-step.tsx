import { useMutation } from '@tanstack/react-query';
import { SendHorizontal } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import type { ConnectView } from '../../proxy-core/contract/connect';
import type { TestMessageResult } from '../../proxy-core/contract/fleet';
import { formatDuration } from '../../proxy-core/contract/format';
import { api } from '../api/client';
import { useApi } from '../api/queries';
import { SnippetsCard } from '../connect/snippets-card';
import { Button } from '../ui/button';
import { Card } from '../ui/card';
import { CopyButton } from '../ui/copy';
import { Select } from '../ui/field';
import { Notice } from '../ui/notice';
import { Loaded } from '../ui/states';
import { Step } from './step';

export function AddressStep({ ready }: { ready: boolean }) {
  const query = useApi<ConnectView>(['config', 'status'], '/v1/connect');
  return (
    <Step number={2} title="Point your apps at this address" state={ready ? 'current' : 'waiting'}>
      {ready ? (
        <Loaded query={query}>{(view) => <Address view={view} />}</Loaded>
      ) : (
        <p className="rounded-xl border border-line-strong border-dashed px-4 py-6 text-muted">
          Your address, a snippet to copy and a test message appear here once you have a backend.
        </p>
      )}
    </Step>
  );
}

function Address({ view }: { view: ConnectView }) {
  const [chosen, setChosen] = useState<string>();
  const model = (view.models.find(({ id }) => id === chosen) ?? view.models[0])?.id;
  const test = useMutation({ mutationFn: () => api.post<TestMessageResult>('/v1/config/test-message', { model }) });
  const isRemote = view.clients === null;
  const origin = isRemote ? location.origin : view.origin;
  const failure = test.error?.message ?? test.data?.error;

  return (
    <>
      <Card>
        <div className="grid grid-cols-1 gap-3">
          <p className="flex items-center justify-between gap-2 rounded-lg bg-accent-soft py-2 pr-2 pl-4">
            <code className="truncate font-medium text-accent text-lg">{origin}/v1</code>
            <CopyButton text={`${origin}/v1`} label="address" />
          </p>
          <div className="flex gap-2">
            <Select
              aria-label="Model"
              className="flex-1"
              disabled={!model}
              value={model ?? ''}
              onChange={(event) => setChosen(event.target.value)}
            >
              {!model && <option value="">No models yet: load one in your engine</option>}
              {view.models.map(({ id }) => (
                <option key={id} value={id}>
                  {id}
                </option>
              ))}
            </Select>
            <Button icon={SendHorizontal} disabled={!model} busy={test.isPending} onClick={() => test.mutate()}>
              Send a test message
            </Button>
          </div>
          {failure && (
            <Notice tone="bad" title="The test message failed">
              {failure}
            </Notice>
          )}
          {test.data?.ok && (
            <Notice
              tone="good"
              title={`Answered in ${formatDuration(test.data.total_ms)}`}
              action={
                <Link href="/requests" className="link">
                  See the request
                </Link>
              }
            >
              <p className="line-clamp-4">{test.data.text}</p>
            </Notice>
          )}
        </div>
      </Card>
      <SnippetsCard origin={origin} model={model ?? 'MODEL'} keyNeeded={isRemote || view.key_needed} />
      <p className="text-muted">
        Using a coding agent?{' '}
        <Link href="/connect" className="link">
          Connect
        </Link>{' '}
        sets it up for you.
      </p>
    </>
  );
}
