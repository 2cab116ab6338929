import type {
  ConductorOverview,
  DocumentName,
  DocumentValues,
  DocumentView,
} from '../../proxy-core/contract/conductor';
import type { LabelChange } from '../../proxy-core/contract/journal';
import { api } from '../api/client';
import { useAction, useApi } from '../api/queries';
import { DECISION_TITLES } from './journal/plan-words';

export const JOURNAL = '/v1/conductor/journal';
export const decisionPath = (id: number): string => `/v1/conductor/decisions/${id}`;
export const documentPath = (name: DocumentName): string => `/v1/conductor/documents/${name}`;

export const useOverview = () => useApi<ConductorOverview>(['journal', 'conductor'], '/v1/conductor');

/** Editors refresh `config` after a save. */
export const useDocument = <Name extends DocumentName>(name: Name) =>
  useApi<DocumentView<DocumentValues[Name]>>(['conductor', 'config'], documentPath(name));

export const useLabel = () =>
  useAction('journal', ({ id, ...label }: { id: number } & Pick<LabelChange, 'label' | 'class_id'>) =>
    api.post(`${decisionPath(id)}/label`, label),
  );

/** Turns a guard's id into its title. */
export function useGuardTitle(): (id: string | null) => string {
  const guards = useOverview().data?.guards;
  return (id) => guards?.find((guard) => guard.id === id)?.title ?? DECISION_TITLES[id ?? ''] ?? id ?? '';
}
