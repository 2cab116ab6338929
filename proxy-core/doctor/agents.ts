import { CLIENTS } from '../connect/clients';
import type { Client } from '../connect/clients/client';
import { statusOf } from '../connect/status';
import type { ConnectTarget } from '../contract/connect';
import type { Check } from '../contract/doctor';
import { formatCount } from '../contract/format';
import { shellWord } from '../contract/shell-word';
import { StartError } from '../contract/start';
import { bad, ok, warn } from './check';

export interface AgentsProxy {
  /** Throws a StartError for a model that nothing serves. */
  target(model: string): Promise<ConnectTarget>;
  users: readonly { id: string; enabled: boolean }[];
}

/** Compares what `connect` wrote for the user of `env` with what the proxy is now. */
export async function checkAgents(env: NodeJS.ProcessEnv, proxy: AgentsProxy): Promise<Check[]> {
  const checks = await Promise.all(Object.values(CLIENTS).map((client) => checkAgent(client, env, proxy)));
  const found = checks.filter((check) => check !== undefined);
  return found.length ? found : [ok('Agents', 'None has been connected by Tandem Dash.')];
}

async function checkAgent(client: Client, env: NodeJS.ProcessEnv, proxy: AgentsProxy): Promise<Check | undefined> {
  const { id, label, connection, changed, problem } = await statusOf(client, env);
  if (!connection) return undefined;
  if (problem) return bad(label, problem, 'Mend the file, or copy one back from tandem-dash-backup beside it.');

  const { model, origin, context_length, key_id, keyless } = connection;
  const again = (choice: string) => `Update it under Connect, or run: tandem-dash connect ${id} --model ${choice}`;
  const update = again(shellWord(model));
  const target = await proxy
    .target(model)
    .catch((error) => (error instanceof StartError ? error : Promise.reject(error)));
  if (target instanceof StartError) return bad(label, target.message, again('MODEL'));

  if (origin !== target.origin) {
    return warn(label, `It points at ${origin}, and this proxy is at ${target.origin}.`, update);
  }
  const user = proxy.users.find((known) => known.id === key_id);
  if (key_id && !user) return bad(label, 'Its key has been deleted.', update);
  if (user && !user.enabled) return bad(label, 'Its key is disabled.', 'Enable it under Users.');
  if (keyless && target.key_needed) return bad(label, 'It has no key, and the proxy now asks for one.', update);
  if (changed.length) return warn(label, `Changed since it was connected: ${changed.join(', ')}.`, update);
  if (!context_length) {
    return warn(
      label,
      `It does not know the context length of ${model}.`,
      target.context_length ? update : `${update} --context TOKENS`,
    );
  }
  if (target.context_length && context_length > target.context_length) {
    const [assumed, real] = [context_length, target.context_length].map(formatCount);
    return warn(label, `It assumes ${assumed} tokens of context, and ${model} has ${real}.`, update);
  }
  return ok(label, `Uses ${model}.`);
}
