import { Tag } from 'lucide-react';
import type { BackendView, ModelView } from '../../proxy-core/contract/config-api';
import { plural } from '../../proxy-core/contract/format';
import type { KindInfo } from '../../proxy-core/contract/kind';
import { changeModels } from '../api/model-changes';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { confirm } from '../ui/confirm';
import { FREE, useListPrices } from './prices';

/** Prices these models in one go, where they have no price yet: a cloud's from the list, an engine's as free. */
export function PriceAll({ backend, kind, models }: { backend: BackendView; kind: KindInfo; models: ModelView[] }) {
  const listPrices = useListPrices(kind.id);
  const apply = useAction('config', changeModels);
  const changes = models.flatMap((model) => {
    const price = kind.cloud ? listPrices.of(model.id) : FREE;
    return price && !model.price ? [{ backend, model, fields: { price } }] : [];
  });
  if (changes.length === 0 && !apply.isPending) return null;

  if (kind.cloud) {
    return (
      <Button
        icon={Tag}
        busy={apply.isPending}
        title={`List prices as of ${listPrices.asOf}`}
        onClick={() => apply.mutate(changes)}
      >
        Apply {plural(changes.length, 'list price')}
      </Button>
    );
  }
  const title = `Mark ${plural(changes.length, 'model')} as free`;
  const askAndApply = async () => {
    const body =
      'From now on their requests cost $0.00 instead of showing as unpriced. Do not do this for a service that charges.';
    if (await confirm({ title: `${title}?`, body, action: 'Mark as free', danger: false })) apply.mutate(changes);
  };
  return (
    <Button icon={Tag} busy={apply.isPending} onClick={askAndApply}>
      {title}
    </Button>
  );
}
