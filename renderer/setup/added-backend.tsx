import { Link } from 'wouter';
import type { BackendView, ConfigView } from '../../proxy-core/contract/config-api';
import { nameOf } from '../../proxy-core/contract/format';
import { kindIn } from '../api/config';
import { Health } from '../backends/health';
import { KindIcon } from '../backends/kind-icon';
import { nameModels } from '../backends/name-models';
import { unpricedModels } from '../backends/prices';
import { buttonClass } from '../ui/button';
import { Row } from './row';

/** A backend, with whatever it still needs before it is of use. */
export function AddedBackend({ config, backend }: { config: ConfigView; backend: BackendView }) {
  const need = needOf(config, backend);
  return (
    <Row
      icon={<KindIcon kind={kindIn(config, backend.kind)} />}
      title={nameOf(backend)}
      detail={need ? <span className={need.colour}>{need.text}</span> : nameModels(backend.model_rows)}
    >
      {need && (
        <Link href={need.href} className={buttonClass({ size: 'sm' })}>
          {need.action}
        </Link>
      )}
      <Health health={backend.health} />
    </Row>
  );
}

function needOf(config: ConfigView, backend: BackendView) {
  const href = `/backends/${backend.id}`;
  if (backend.health.error) return { text: backend.health.error, colour: 'text-bad', action: 'Fix it', href };
  // A request keeps the price of its moment, so prices belong before the first one.
  if (unpricedModels(config, backend).length > 0 && !backend.model_rows.some(({ price }) => price)) {
    const text = 'It has no prices yet, so its requests would show no cost.';
    return { text, colour: 'text-warn', action: 'Set prices', href: `${href}/models` };
  }
}
