import { expect } from '@playwright/test';
import { PROMOTION } from '../../proxy-core/contract/conductor';
import type { ServedApp } from '../browser/served-app';

/** A model's switches that leave only the guards at work. */
export const GUARDS_ONLY = { features: { class: 'off', packages: 'off', states: 'off', memory: 'off' } };

/** Promotes the loop guard as a user would: shadow, thirty verdicts labelled right, one call. The model must loop. */
export async function promoteLoopGuard(app: ServedApp, backend: string, model: string): Promise<void> {
  await app.api('PATCH', `/v1/config/backends/${backend}`, { harness: 'shadow' });
  for (let turn = 0; turn < PROMOTION.labels; turn++) expect(await app.chat(model)).toBe(200);
  const { data: verdicts } = await app.api('GET', '/v1/conductor/journal?guard=reasoning-loop');
  for (const { id } of verdicts) await app.api('POST', `/v1/conductor/decisions/${id}/label`, { label: 'right' });
  await app.api('PUT', `/v1/conductor/promotions/${backend}/reasoning-loop`);
}
