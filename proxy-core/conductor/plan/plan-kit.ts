import type { DocumentName, DocumentValues } from '../../contract/conductor';
import type { ConfigSource } from '../../contract/config';
import type { VersionedDocument } from '../document';
import type { Decider } from '../laya/decider';
import type { SessionAddresses } from '../library/addresses';
import type { Library } from '../library/library';
import type { Memory } from '../memory/memory';
import type { Packages } from './packages';
import type { Questioner } from './questioner';
import type { SessionPlans } from './session-plans';

export type Documents = { [Name in DocumentName]: VersionedDocument<DocumentValues[Name]> };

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
