import { type Target, targetOf } from '../backends/target';
import type { ConfigSnapshot } from '../contract/config';
import { BACKEND_ROLE } from '../contract/laya';

/** Undefined for a role that is empty or a service, and when its backend is gone. */
export function roleTarget(role: string, config: ConfigSnapshot): Target | undefined {
  const [, backend, model] = BACKEND_ROLE.exec(role) ?? [];
  return backend && model ? targetOf(config, backend, model) : undefined;
}
