import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { formatDuration, formatPercent } from '../../../proxy-core/contract/format';
import type { DeciderHealth, LayaAnswer, LayaReply } from '../../../proxy-core/contract/laya';
import { api } from '../../api/client';
import { useApi } from '../../api/queries';
import { ListInput } from '../../forms/list-input';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Card } from '../../ui/card';
import { Field, Input, Textarea } from '../../ui/field';
import { Notice } from '../../ui/notice';

const HEALTH_EVERY_MS = 15_000;

/** A test box for the decider as it is saved. */
export function AskLaya({ decider }: { decider: string }) {
  const health = useApi<DeciderHealth>('config', '/v1/conductor/decider', { refetchInterval: HEALTH_EVERY_MS }).data;
  const [question, setQuestion] = useState('Does this report a bug?');
  const [text, setText] = useState('The app closes when I open the settings.');
  const [choices, setChoices] = useState<string[]>([]);
  const asking = useMutation({
    mutationFn: () =>
      api.post<LayaReply & LayaAnswer>('/v1/conductor/decider/ask', {
        question,
        text,
        ...(choices.length > 0 && { choices }),
      }),
  });
  if (!decider) {
    return (
      <Notice title="Laya has no decider">
        Laya lets models and scripts put one closed question to many texts, through <code>/v1/laya/ask</code>. Choose
        the model that answers it below.
      </Notice>
    );
  }

  const problem = asking.error?.message ?? health?.problem;
  const state = health && (
    <Badge tone={health.problem ? 'bad' : 'good'}>{health.problem ? 'Not ready' : 'Ready'}</Badge>
  );
  const submit = (event: { preventDefault(): void }) => {
    event.preventDefault();
    asking.mutate();
  };
  return (
    <Card title="Ask Laya" description={decider} actions={state}>
      <form onSubmit={submit} className="grid grid-cols-2 gap-3">
        <Field label="Question">
          <Input required value={question} onChange={(event) => setQuestion(event.target.value)} />
        </Field>
        <Field label="Choices">
          <ListInput value={choices} onChange={setChoices} placeholder="Yes or no, unless you name some" />
        </Field>
        <Field label="Text" className="col-span-2">
          <Textarea rows={2} value={text} onChange={(event) => setText(event.target.value)} />
        </Field>
        {problem && (
          <Notice tone="bad" className="col-span-2">
            {problem}
          </Notice>
        )}
        <div className="col-span-2 flex items-start gap-4">
          <Button type="submit" busy={asking.isPending}>
            Ask
          </Button>
          <div role="status" aria-label="Answer" className="min-w-0 flex-1 [overflow-wrap:anywhere]">
            {asking.data && <Answer {...asking.data} />}
          </div>
        </div>
      </form>
    </Card>
  );
}

function Answer({ label, sure, probs, model, ms, clipped }: LayaReply & LayaAnswer) {
  const shares = Object.entries(probs ?? {})
    .sort(([, a], [, b]) => b - a)
    .map(([name, share]) => `${name} ${formatPercent(share)}`);
  const details = [shares.join(', ') || 'This model gives no probabilities', model, formatDuration(ms)];
  return (
    <>
      <p className="font-medium">
        <span className="mr-2">{label}</span>
        {probs && <Badge tone={sure ? 'good' : 'warn'}>{sure ? 'Sure' : 'Not sure'}</Badge>}
      </p>
      <p className="text-muted text-xs">{[...details, ...(clipped ? ['the text was shortened'] : [])].join(' · ')}</p>
    </>
  );
}
