import { useMutation } from '@tanstack/react-query';
import { PlugZap } from 'lucide-react';
import type { ProbeProblem, ProbeResult } from '../../proxy-core/contract/fleet';
import { formatDuration, plural } from '../../proxy-core/contract/format';
import { api } from '../api/client';
import { same } from '../forms/merge';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { nameModels } from './name-models';

const PROBLEMS: Record<ProbeProblem, string> = {
  refused: 'Connection refused',
  unknown_host: 'Unknown host',
  timeout: 'No answer in time',
  certificate: 'Bad certificate',
  wrong_key: 'Wrong key',
  wrong_path: 'Wrong path',
  redirect: 'Redirected',
  other: 'The test failed',
};

interface Connection {
  kind: string;
  url: string;
  key: string | null;
  /** The saved backend whose key is used while `key` is blank. */
  id?: string;
}

/** Tests what is typed, without saving it. A result shows only while it still describes what is typed. */
export function useConnectionTest(connection: Connection) {
  const test = useMutation({ mutationFn: (tested: Connection) => api.post<ProbeResult>('/v1/config/test', tested) });
  const button = (
    <Button icon={PlugZap} busy={test.isPending} onClick={() => test.mutate(connection)}>
      Test connection
    </Button>
  );
  if (!same(test.variables, connection)) return { button, result: null };
  const failure = test.error && (
    <Notice tone="bad" title={PROBLEMS.other}>
      {test.error.message}
    </Notice>
  );
  return { button, result: test.data ? <Probed result={test.data} /> : failure };
}

function Probed({ result: { ok, problem, error, latency_ms, models } }: { result: ProbeResult }) {
  if (!ok) {
    return (
      <Notice tone="bad" title={PROBLEMS[problem ?? 'other']}>
        {error}
      </Notice>
    );
  }
  return (
    <Notice tone="good" title={`Connected in ${formatDuration(latency_ms)} · ${plural(models.length, 'model')}`}>
      {nameModels(models)}
    </Notice>
  );
}
