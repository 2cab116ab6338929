import { StartError } from '../contract/start';

/** Why an agent cannot be connected, or its files cannot be read. */
export class ConnectError extends StartError {}

/** A file has changed between the preview and the write. */
export class StalePreviewError extends ConnectError {}

const MODELS_NAMED = 20;

export function unknownModel(model: string, listed: readonly { id: string }[]): ConnectError {
  const names = listed.slice(0, MODELS_NAMED).map(({ id }) => id);
  const more = listed.length > MODELS_NAMED ? ', …' : '.';
  const advice = names.length ? `Choose among ${names.join(', ')}${more}` : 'Add a backend, or start its engine.';
  return new ConnectError(`No backend serves the model "${model}". ${advice}`);
}
