import { Link } from 'wouter';
import type { ConfigView } from '../../proxy-core/contract/config-api';
import { kindIn, nameOf } from '../api/config';
import { Notice } from '../ui/notice';

/** A request keeps the price of its moment, so prices belong before the first one. */
export function UnpricedClouds({ config }: { config: ConfigView }) {
  return config.backends
    .filter(({ kind }) => kindIn(config, kind).cloud)
    .filter(({ model_rows }) => model_rows.length > 0 && !model_rows.some(({ price }) => price))
    .map((backend) => (
      <Notice
        key={backend.id}
        tone="warn"
        action={
          <Link href={`/backends/${backend.id}/models`} className="link">
            Set prices
          </Link>
        }
      >
        {nameOf(backend)} has no prices yet, so its requests would show no cost.
      </Notice>
    ));
}
