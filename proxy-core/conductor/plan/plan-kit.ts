import type { ConfigSource } from '../../contract/config';
import type { Documents } from '../documents';
import type { Decider } from '../laya/decider';
import type { SessionAddresses } from '../library/addresses';
import type { Library } from '../library/library';
import type { Memory } from '../memory/memory';
import type { Packages } from './packages';
import type { Questioner } from './questioner';
import type { SessionPlans } from './session-plans';

/** What the plan draws on. */
export interface PlanKit {
  config: ConfigSource;
  documents: Documents;
  packages: Packages;
  plans: SessionPlans;
  questioner: Questioner;
  memory: Memory;
  library: Library;
  decider: Decider;
  addresses: SessionAddresses;
}
