import type { Target } from '../backends/target';
import type { User } from '../contract/config';
import { matchesGlob } from '../contract/glob';
import type { Failure } from '../protocols/failure';
import type { JsonBody } from '../protocols/json-body';
import { type Caller, keyNeeded } from './gate';

/** A pattern may name the upstream id or the public id, with or without the backend before it, or the model's pool. */
function allows(user: User | undefined, { backend, model, settings }: Target): boolean {
  if (!user?.models) return true;
  const ids = [model, settings?.public_id ?? model].flatMap((id) => [id, `${backend.id}/${id}`]);
  if (settings?.pool) ids.push(settings.pool);
  return user.models.some((pattern) => ids.some((id) => matchesGlob(pattern, id)));
}

/** Why this caller may not use this model, if so. Such a refusal never falls back. */
export function forbidden(caller: Caller, target: Target): Failure | undefined {
  const { backend, model, settings } = target;
  if (caller.name === null && (backend.key !== null || backend.key_locked)) {
    return keyNeeded(`The backend "${backend.id}" holds a key, so other machines need a user key to use it`);
  }
  if (!allows(caller.user, target)) {
    return { status: 403, code: 'model_not_allowed', message: `This user key may not use ${backend.id}/${model}.` };
  }
  if (!backend.enabled) {
    const message = `The backend "${backend.id}" is switched off. Tick it in the tray or under Backends.`;
    return { status: 503, code: 'backend_disabled', message };
  }
  if (settings?.enabled === false) {
    return { status: 404, code: 'model_disabled', message: `The model ${backend.id}/${model} is switched off.` };
  }
  return undefined;
}

/** With these a request names further models for the service itself to fall back on, as on OpenRouter. */
const FURTHER_MODEL_FIELDS = ['models', 'fallbacks'];

/** An allow-list sees only `model`, so a key that has one may name models nowhere else. */
export function evadesAllowList({ user }: Caller, body: JsonBody): Failure | undefined {
  const field = user?.models && FURTHER_MODEL_FIELDS.find((name) => body.has(name));
  if (!field) return undefined;
  const message = `This user key is limited to certain models, so its requests cannot have "${field}".`;
  return { status: 403, code: 'model_not_allowed', message };
}
