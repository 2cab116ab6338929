import { useMutation } from '@tanstack/react-query';
import { SendHorizontal } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import type { ConnectView } from '../../proxy-core/contract/connect';
import type { TestMessageResult } from '../../proxy-core/contract/fleet';
import { formatDuration } from '../../proxy-core/contract/format';
import { api, withQuery } from '../api/client';
import { ModelSelect } from '../connect/model-select';
import { SnippetsCard } from '../connect/snippets-card';
import { chosenModel, useConnect } from '../connect/use-connect';
import { Button } from '../ui/button';
import { Card } from '../ui/card';
import { CopyButton } from '../ui/copy';
import { Notice } from '../ui/notice';
import { Loaded } from '../ui/states';
import { Step } from './step';

export function AddressStep({ ready }: { ready: boolean }) {
  const query = useConnect();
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
  const model = chosenModel(view.models, chosen);
  const test = useMutation({
    mutationFn: () => api.post<TestMessageResult>('/v1/config/test-message', { model: model?.id }),
  });
  const address = `${view.origin}/v1`;
  const failure = test.error?.message ?? test.data?.error;

  return (
    <>
      <Card>
        <div className="grid grid-cols-1 gap-3">
          <p className="flex items-center justify-between gap-2 rounded-lg bg-accent-soft py-2 pr-2 pl-4">
            <code className="truncate font-medium text-accent text-lg">{address}</code>
            <CopyButton text={address} label="address" />
          </p>
          <div className="flex gap-2">
            <ModelSelect
              aria-label="Model"
              className="flex-1"
              models={view.models}
              value={model?.id}
              onChange={setChosen}
            />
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
      <SnippetsCard view={view} model={model} />
      <p className="text-muted">
        Using a coding agent?{' '}
        <Link href={withQuery('/connect', { model: chosen })} className="link">
          Connect
        </Link>{' '}
        sets it up for you.
      </p>
    </>
  );
}
