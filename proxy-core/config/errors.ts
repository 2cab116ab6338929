/** A refused change. `field` lets a form show the message in place, and `variable` names what locks it. */
export class ConfigError extends Error {
  constructor(
    message: string,
    readonly at: { field?: string; variable?: string } = {},
    readonly type: 'invalid_config' | 'not_found' | 'conflict' = 'invalid_config',
  ) {
    super(message);
  }
}

export function notFound(what: string): never {
  throw new ConfigError(`There is no ${what}.`, {}, 'not_found');
}

export function lockedBy(variable: string, field?: string): ConfigError {
  return new ConfigError(`This is set by ${variable}. Change or remove that, then restart.`, { field, variable });
}
