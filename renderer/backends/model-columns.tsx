import type { BackendView, ModelView } from '../../proxy-core/contract/config-api';
import { formatPrice, formatTokens } from '../../proxy-core/contract/format';
import type { KindInfo } from '../../proxy-core/contract/kind';
import { changeModels } from '../api/model-changes';
import { useAction } from '../api/queries';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Switch } from '../ui/switch';
import type { Column } from '../ui/table';
import type { ListPrices } from './prices';

export function modelColumns(backend: BackendView, kind: KindInfo, listPrices: ListPrices): Column<ModelView>[] {
  return [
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
