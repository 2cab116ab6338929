import type { BackendView, ConfigView, ModelView } from '../../proxy-core/contract/config-api';
import { kindIn } from '../api/config';
import type { ModelChange } from '../api/model-changes';

export interface Member {
  backend: BackendView;
  model: ModelView;
  /** `backend/model` */
  reference: string;
}

export interface Pool {
  id: string;
  members: Member[];
}

export function allModels({ backends }: ConfigView): Member[] {
  return backends.flatMap((backend) =>
    backend.model_rows.map((model) => ({ backend, model, reference: `${backend.id}/${model.id}` })),
  );
}

function grouped(members: Member[], idOf: (model: ModelView) => string | null): Pool[] {
  const groups = new Map<string, Member[]>();
  for (const member of members) {
    const id = idOf(member.model);
    if (id) groups.set(id, [...(groups.get(id) ?? []), member]);
  }
  return [...groups].map(([id, found]) => ({ id, members: found }));
}

export const poolsIn = (config: ConfigView): Pool[] => grouped(allModels(config), (model) => model.pool);

/** Ids that several engines serve and that are not fully pooled. A cloud is never offered, since it would cost money. */
export function possiblePools(config: ConfigView): Pool[] {
  const local = allModels(config).filter(({ backend, model }) => model.enabled && !kindIn(config, backend.kind).cloud);
  return grouped(local, (model) => model.pool ?? model.public_id ?? model.id).filter(
    ({ members }) => members.length > 1 && members.some(({ model }) => !model.pool),
  );
}

/** The changes that put these models into a pool or, with null, take them out of theirs. */
export function moveInto(pool: string | null, members: Member[]): ModelChange[] {
  return members.filter(({ model }) => model.pool !== pool).map((member) => ({ ...member, fields: { pool } }));
}
