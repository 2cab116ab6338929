import { useState } from 'react';
import type { DocumentName, DocumentVersion, DocumentView } from '../../../proxy-core/contract/conductor';
import { formatDateTime } from '../../../proxy-core/contract/format';
import { api } from '../../api/client';
import { useAction, useApi } from '../../api/queries';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Card } from '../../ui/card';
import { Loaded } from '../../ui/states';
import { toast } from '../../ui/toast';
import { documentPath } from '../api';

const AT_FIRST = 5;

function leaves(value: unknown, path: string[] = []): [string, string][] {
  if (
    typeof value !== 'object' ||
    value === null ||
    (Array.isArray(value) && value.every((item) => typeof item === 'string'))
  )
    return [[path.join('.'), String(value)]];
  return Object.entries(value).flatMap(([key, part]) => leaves(part, [...path, key]));
}

/** What one version changed, in the file's own names. */
function changes(before: unknown, after: unknown): string[] {
  const [was, is] = [new Map(leaves(before)), new Map(leaves(after))];
  return [...new Set([...was.keys(), ...is.keys()])]
    .filter((path) => was.get(path) !== is.get(path))
    .map((path) => `${path}: ${was.get(path) || 'unset'} → ${is.get(path) || 'unset'}`);
}

export function Versions({ name, document }: { name: DocumentName; document: DocumentView<unknown> }) {
  const [all, setAll] = useState(false);
  const query = useApi<{ data: DocumentVersion<unknown>[] }>(['conductor', 'config'], `${documentPath(name)}/versions`);
  const restore = useAction('conductor', async (version: number) => {
    await api.post(`${documentPath(name)}/restore`, { version, base_version: document.version });
    toast.success(`Restored version ${version}`);
  });
  const more = !all && (query.data?.data.length ?? 0) > AT_FIRST && (
    <Button size="sm" onClick={() => setAll(true)}>
      Show all
    </Button>
  );
  return (
    <Card flush title="Versions" description={document.file} actions={more}>
      <Loaded query={query}>
        {({ data }) => (
          <ol>
            {(all ? data : data.slice(0, AT_FIRST)).map(({ version, ts_ms, actor, note, value }, at) => (
              <li
                key={version}
                aria-label={`Version ${version}`}
                className="flex items-start gap-3 border-t px-4 py-2.5"
              >
                <span className="w-6 shrink-0 text-muted tabular-nums">{version}</span>
                <div className="min-w-0 flex-1 [overflow-wrap:anywhere]">
                  <p className="font-medium">{note}</p>
                  <p className="text-muted text-xs">
                    {[ts_ms && formatDateTime(ts_ms), actor].filter(Boolean).join(' · ')}
                  </p>
                  <code className="line-clamp-4 whitespace-pre-line text-muted text-xs">
                    {changes(data[at + 1]?.value ?? value, value).join('\n')}
                  </code>
                </div>
                {version === document.version ? (
                  <Badge tone="accent">In use</Badge>
                ) : (
                  <Button
                    size="sm"
                    busy={restore.isPending && restore.variables === version}
                    onClick={() => restore.mutate(version)}
                  >
                    Restore
                  </Button>
                )}
              </li>
            ))}
          </ol>
        )}
      </Loaded>
    </Card>
  );
}
