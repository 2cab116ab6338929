import type { Backend, ModelSettings } from '../contract/config';
import type { Kind } from './kinds/kind';

/** One model on one backend: where an attempt goes. */
export interface Target {
  backend: Backend;
  kind: Kind;
  /** The upstream id. */
  model: string;
  settings: ModelSettings | undefined;
}
