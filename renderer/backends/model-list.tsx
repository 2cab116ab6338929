import { Boxes, RefreshCw, SearchX, Tag } from 'lucide-react';
import { useState } from 'react';
import { useSearchParams } from 'wouter';

import type { BackendView, ConfigView, ModelView } from '../../proxy-core/contract/config-api';
import { formatPrice, formatTokens, plural } from '../../proxy-core/contract/format';
import type { KindInfo } from '../../proxy-core/contract/kind';
import { api } from '../api/client';
import { backendPath } from '../api/config';
import { changeModels } from '../api/model-changes';
import { useAction } from '../api/queries';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { Card } from '../ui/card';
import { SearchInput } from '../ui/field';
import { Empty } from '../ui/states';
import { Switch } from '../ui/switch';
import type { Column } from '../ui/table';
import { VirtualTable } from '../ui/virtual-table';
import { type ListPrices, useListPrices } from './list-prices';
import { ModelEditor } from './model-editor';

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
  const priceAll = useAction('config', changeModels);
  const rediscover = useAction('config', () => api.post(`${backendPath(backend.id)}/test`));

  const shown = matching(backend.model_rows, search);
  const opened = backend.model_rows.find(({ id }) => id === query.get('model'));
  const missingPrices = shown.flatMap((model) => {
    const price = listPrices.of(model.id);
    return price && !model.price ? [{ backend, model, fields: { price } }] : [];
  });

  const columns: Column<ModelView>[] = [
    {
      header: 'Model',
      cell: ({ id, enabled }) => (
        <span title={id} className={enabled ? 'font-medium' : 'text-muted'}>
          {id}
        </span>
      ),
    },
    {
      header: 'Clients ask for',
      className: 'max-lg:hidden',
      cell: ({ listed_as, pool }) => (
        <span className="text-muted">
          {pool && (
            <Badge tone="accent" className="mr-2">
              Pool {pool}
            </Badge>
          )}
          {listed_as}
        </span>
      ),
    },
    {
      header: 'Context',
      className: 'w-20',
      right: true,
      cell: (model) => formatTokens(model.context_length ?? model.discovered_context_length),
    },
    {
      header: 'In / out per million',
      className: 'w-40',
      right: true,
      cell: (model) => <PriceCell backend={backend} model={model} kind={kind} listPrices={listPrices} />,
    },
    { header: 'On', className: 'w-18', right: true, cell: (model) => <ModelSwitch backend={backend} model={model} /> },
  ];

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
        {(missingPrices.length > 0 || priceAll.isPending) && (
          <Button
            icon={Tag}
            busy={priceAll.isPending}
            onClick={() => priceAll.mutate(missingPrices)}
            title={`List prices as of ${listPrices.asOf}`}
          >
            Apply {plural(missingPrices.length, 'list price')}
          </Button>
        )}
        <IconButton
          label="Look for models again"
          icon={RefreshCw}
          busy={rediscover.isPending}
          onClick={() => rediscover.mutate()}
        />
      </div>
      <Card flush className="min-h-0 flex-1">
        {shown.length > 0 ? (
          <VirtualTable
            label="Models"
            columns={columns}
            rows={shown}
            rowKey={({ id }) => id}
            onOpen={({ id }) => setQuery({ model: id }, { replace: true })}
          />
        ) : backend.model_rows.length > 0 ? (
          <Empty
            icon={SearchX}
            title="No model matches"
            action={<Button onClick={() => setSearch('')}>Clear the search</Button>}
          />
        ) : (
          <Empty icon={Boxes} title="No models found">
            Load a model in the engine and look again, or name one under Settings.
          </Empty>
        )}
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

interface ModelProps {
  backend: BackendView;
  model: ModelView;
}

function PriceCell({ backend, model, kind, listPrices }: ModelProps & { kind: KindInfo; listPrices: ListPrices }) {
  const change = useAction('config', changeModels);
  const { id, price } = model;
  if (price)
    return price.input === 0 && price.output === 0
      ? 'Free'
      : `${formatPrice(price.input)} / ${formatPrice(price.output)}`;
  const listed = listPrices.of(id);
  if (!listed) return kind.cloud ? <Badge tone="warn">Unpriced</Badge> : <span className="text-muted">Unpriced</span>;
  return (
    <Button
      size="sm"
      busy={change.isPending}
      onClick={() => change.mutate([{ backend, model, fields: { price: listed } }])}
      title={`List price as of ${listPrices.asOf}`}
    >
      Use {formatPrice(listed.input)} / {formatPrice(listed.output)}
    </Button>
  );
}

function ModelSwitch({ backend, model }: ModelProps) {
  const change = useAction('config', changeModels);
  return (
    <Switch
      aria-label={`Offer ${model.id}`}
      checked={change.isPending ? Boolean(change.variables[0]?.fields.enabled) : model.enabled}
      onCheckedChange={(enabled) => change.isPending || change.mutate([{ backend, model, fields: { enabled } }])}
    />
  );
}
