import { Boxes, RefreshCw, SearchX } from 'lucide-react';
import { useState } from 'react';
import { useSearchParams } from 'wouter';
import type { BackendView, ConfigView, ModelView } from '../../proxy-core/contract/config-api';
import type { KindInfo } from '../../proxy-core/contract/kind';
import { Button, IconButton } from '../ui/button';
import { Card } from '../ui/card';
import { SearchInput } from '../ui/field';
import { Empty } from '../ui/states';
import { VirtualTable } from '../ui/virtual-table';
import { modelColumns } from './model-columns';
import { ModelEditor } from './model-editor';
import { PriceAll } from './price-all';
import { useListPrices } from './prices';
import { useCheck } from './use-check';

function matching(models: ModelView[], search: string): ModelView[] {
  const words = search.toLowerCase().split(/\s+/);
  return models.filter(({ id, public_id }) =>
    words.every((word) => `${id} ${public_id ?? ''}`.toLowerCase().includes(word)),
  );
}

export function ModelList({ config, backend, kind }: { config: ConfigView; backend: BackendView; kind: KindInfo }) {
  const [search, setSearch] = useState('');
  const [query, setQuery] = useSearchParams();
  const listPrices = useListPrices(kind.id);
  const rediscover = useCheck(backend);

  const shown = matching(backend.model_rows, search);
  const opened = backend.model_rows.find(({ id }) => id === query.get('model'));

  const empty =
    backend.model_rows.length > 0 ? (
      <Empty
        icon={SearchX}
        title="No model matches"
        action={<Button onClick={() => setSearch('')}>Clear the search</Button>}
      />
    ) : (
      <Empty icon={Boxes} title="No models found">
        {backend.health.state === 'up'
          ? 'Load a model in the engine and look again, or name one under Settings.'
          : 'They are listed once the backend is on and answers. Its URL and key are under Settings.'}
      </Empty>
    );

  return (
    <>
      <div className="flex items-center gap-2">
        <SearchInput
          label="Search models"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          className="w-56"
        />
        <p role="status" className="flex-1 text-muted text-xs tabular-nums">
          {search && `${shown.length} of ${backend.model_rows.length}`}
        </p>
        <PriceAll backend={backend} kind={kind} models={shown} />
        <IconButton
          label="Look for models again"
          icon={RefreshCw}
          busy={rediscover.isPending}
          onClick={() => rediscover.mutate()}
        />
      </div>
      <Card flush className="min-h-0 flex-1">
        <VirtualTable
          label="Models"
          columns={modelColumns(backend, kind, listPrices)}
          rows={shown}
          rowKey={({ id }) => id}
          onOpen={({ id }) => setQuery({ model: id }, { replace: true })}
          empty={empty}
        />
      </Card>
      {opened && (
        <ModelEditor
          key={opened.id}
          config={config}
          backend={backend}
          model={opened}
          onClose={() => setQuery({}, { replace: true })}
        />
      )}
    </>
  );
}
