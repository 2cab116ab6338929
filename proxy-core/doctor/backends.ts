import type { Fleet } from '../backends/fleet';
import { isUp } from '../backends/probe';
import type { Backend } from '../contract/config';
import type { Check } from '../contract/doctor';
import type { ProbeProblem } from '../contract/fleet';
import { plural } from '../contract/format';
import { bad, ok, warn } from './check';

const FIXES: Record<ProbeProblem, string> = {
  refused: 'Start the engine, correct the port in its URL, or switch the backend off.',
  unknown_host: 'Correct the host name in its URL, or check the network.',
  timeout: 'Check that the machine is up, and that no firewall stands between.',
  certificate: 'Renew the certificate, or make its authority trusted.',
  wrong_key: 'Give the backend a valid key.',
  wrong_path: 'Correct the path of its URL, or list its models by hand.',
  redirect: 'Give the backend the URL that it redirects to.',
  other: "Look at the engine's own log, or at the service's status page.",
};

/** Asks each backend that is switched on for its model list, which costs nothing. */
export async function checkBackends(backends: readonly Backend[], fleet: Fleet): Promise<Check[]> {
  const checks = await Promise.all(backends.map((backend) => checkBackend(backend, fleet)));
  if (backends.some(({ enabled }) => enabled)) return checks;
  const state = backends.length ? 'All are switched off' : 'None has been added';
  const fix = backends.length ? 'Switch one on under Backends.' : 'Add one under Backends, or with TANDEM_BACKENDS.';
  return [...checks, warn('Backends', `${state}, so every request is refused.`, fix)];
}

async function checkBackend(backend: Backend, fleet: Fleet): Promise<Check> {
  const { id, models_mode } = backend;
  if (!backend.enabled) return ok(id, 'Switched off.');
  if (backend.key_locked)
    return bad(id, 'Its key cannot be read without the master key.', 'See the finding on the master key.');

  fleet.recheck(id);
  const result = await fleet.probe(backend);
  const { problem, error, models, latency_ms } = result;
  if (problem && !isUp(backend, result)) return bad(id, error ?? 'It does not answer.', FIXES[problem]);

  const offered = new Set([...backend.models, ...(models_mode === 'list' ? [] : models.map((model) => model.id))]);
  if (offered.size === 0)
    return warn(id, 'It answers, but offers no model.', 'Load or download a model in the engine.');
  return ok(id, `Answers in ${Math.ceil(latency_ms ?? 0)} ms, with ${plural(offered.size, 'model')}.`);
}
