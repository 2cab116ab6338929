import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { RouteTest } from '../../../proxy-core/contract/plan';
import { api } from '../../api/client';
import { ModelSelect } from '../../connect/model-select';
import { chosenModel, useConnect } from '../../connect/use-connect';
import { Button } from '../../ui/button';
import { Card } from '../../ui/card';
import { CodeBlock } from '../../ui/copy';
import { Field, Textarea } from '../../ui/field';
import { Notice } from '../../ui/notice';
import { Segmented } from '../../ui/segmented';
import { Facts } from '../../ui/stat';
import { SOURCES, stageFacts } from '../journal/plan-words';

const CLIENTS = [
  { value: 'agent', label: 'Agent' },
  { value: 'chat', label: 'Chat app' },
] as const;

export function TestBox() {
  const models = useConnect().data?.models ?? [];
  const [chosen, setChosen] = useState('');
  const [client, setClient] = useState<'agent' | 'chat'>('agent');
  const [text, setText] = useState('');
  const model = chosenModel(models, chosen)?.id;
  const test = useMutation({
    mutationFn: () => api.post<RouteTest>('/v1/conductor/route', { model, text, tools: client === 'agent' }),
  });
  return (
    <Card
      title="Try a message"
      description="What a first message would get. It makes real requests, which a cloud charges for."
    >
      <div className="grid grid-cols-1 gap-3">
        <Field label="Message">
          <Textarea
            rows={2}
            placeholder="The login test fails since yesterday"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        </Field>
        <div className="flex gap-2">
          <ModelSelect aria-label="Model" className="flex-1" models={models} value={model} onChange={setChosen} />
          <Segmented label="Client" value={client} onChange={setClient} options={CLIENTS} />
          <Button
            variant="primary"
            disabled={!model || !text.trim()}
            busy={test.isPending}
            onClick={() => test.mutate()}
          >
            Route it
          </Button>
        </div>
        {test.error && <Notice tone="bad">{test.error.message}</Notice>}
        {test.data && <Result result={test.data} />}
      </div>
    </Card>
  );
}

function Result({ result }: { result: RouteTest }) {
  const sends =
    Object.keys(result.fields).length > 0
      ? `sends ${JSON.stringify(result.fields)}`
      : 'this model has no switch for it';
  return (
    <section aria-label="Result" className="grid grid-cols-1 gap-3 border-t pt-3">
      <Facts
        facts={[
          ['Class', `${result.class_id}. ${SOURCES[result.source]}`],
          ['Asked', `${result.classifier}, for profile ${result.profile}`],
          ...stageFacts(result.stages),
          ['Effort', `${result.effort}; ${sends}`],
          ['Packages', result.packages.join(', ') || 'none'],
        ]}
      />
      {result.note && <CodeBlock code={result.note} label="note" />}
    </section>
  );
}
