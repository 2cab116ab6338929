import type { Backend, ConfigSnapshot, ModelSettings } from '../contract/config';
import { kindOf } from './kinds';
import type { Kind } from './kinds/kind';

/** One model on one backend: where an attempt goes. */
export interface Target {
  backend: Backend;
  kind: Kind;
  /** The upstream id. */
  model: string;
  settings: ModelSettings | undefined;
}

export function targetOn(backend: Backend, model: string): Target {
  return { backend, kind: kindOf(backend.kind), model, settings: backend.model_settings.get(model) };
}

/** Undefined when there is no such backend. */
export function targetOf({ backends }: ConfigSnapshot, backendId: string, model: string): Target | undefined {
  const backend = backends.find(({ id }) => id === backendId);
  return backend && targetOn(backend, model);
}
