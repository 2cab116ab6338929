import type { ConfigStore } from '../config/store';
import type { Check } from '../contract/doctor';
import type { CoreStatus } from '../contract/live';
import { Listener } from '../relay/listener';
import { bad, ok, warn } from './check';

export function checkOpenPort({ host, port, base_url, listen_error }: CoreStatus, config: ConfigStore): Check[] {
  const subject = `${host}:${port}`;
  return [
    listen_error ? bad(subject, listen_error, howToMove(config)) : ok(subject, `Clients reach it at ${base_url}.`),
  ];
}

/** Opens the port for a moment, as a start would. */
export async function checkClosedPort(config: ConfigStore): Promise<Check[]> {
  const { settings } = config.snapshot;
  const subject = `${settings.host}:${settings.port}`;
  const listener = new Listener(settings, (request) => request.destroy());
  await listener.moveTo(settings);
  listener.stopListening();
  listener.dropConnections();
  if (listener.error) return [bad(subject, listener.error, howToMove(config))];
  return [
    warn(subject, 'The port is free, but Tandem Dash is not running.', 'Open the app, or run: tandem-dash serve'),
  ];
}

function howToMove({ startup: { settingLocks } }: ConfigStore): string {
  const locks = [settingLocks.host, settingLocks.port].filter(Boolean);
  return locks.length
    ? `The address is set by ${locks.join(' and ')}. Change that, then restart.`
    : 'Change the address under Settings, or start with --port.';
}
