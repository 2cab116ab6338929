import { useState } from 'react';
import { Link } from 'wouter';
import type { ConnectModel, ConnectView } from '../../proxy-core/contract/connect';
import { Card } from '../ui/card';
import { CodeBlock } from '../ui/copy';
import { Tabs } from '../ui/tabs';
import { SNIPPETS } from './snippets';

type SnippetId = keyof typeof SNIPPETS;
const TABS = Object.entries(SNIPPETS).map(([id, { label }]) => ({ value: id as SnippetId, label }));

export function SnippetsCard({ view, model }: { view: ConnectView; model: ConnectModel | undefined }) {
  const input = { origin: view.origin, model: model?.id ?? 'MODEL', keyNeeded: view.key_needed };
  const [chosen, setChosen] = useState<SnippetId>('curl');
  const { label, write, hint } = SNIPPETS[chosen];
  const description = input.keyNeeded ? (
    <>
      Replace YOUR_KEY with a key from{' '}
      <Link href="/users" className="link">
        Users
      </Link>
      .
    </>
  ) : (
    'Clients on this machine need no key.'
  );
  return (
    <Card title="SDKs and apps" description={description}>
      <Tabs label="Snippet" value={chosen} onChange={setChosen} options={TABS}>
        <CodeBlock code={write(input)} label={`${label} snippet`} />
        {hint && <p className="mt-2 text-muted text-xs">{hint}</p>}
      </Tabs>
    </Card>
  );
}
