import type { IncomingHttpHeaders } from 'node:http';
import type { Target } from '../backends/target';
import { findProfile, type MonitorSettings, type Profile, type ProfileSettings } from '../contract/conductor';
import type { ShadowReason } from '../contract/journal';
import { FEATURE_GROUPS, lowerMode, type Mode, type ResolvedFeatures, resolveFeatures } from '../contract/switches';
import { asString } from '../protocols/json';
import { GUARDS } from './all-guards';
import type { Guard } from './guard';
import { requestedMode } from './requested-mode';

export interface Asker {
  headers: IncomingHttpHeaders;
  target: Target;
  client: string;
  offersTools: boolean;
}

/** What every switch comes to, for one request. */
export interface Switches {
  profile: string;
  /** That profile's settings. */
  preferences: Profile;
  features: ResolvedFeatures;
  /** The guards that are not off, each with the reason why it may only journal, if there is one. */
  guards: Map<Guard, ShadowReason | undefined>;
}

export const needsCalibration = (guard: Guard): boolean => guard.task === 'D1';
const closesReasoning = (guard: Guard): boolean => guard.task === 'D1' || guard.task === 'D2';

type Ceiling = [Mode, ShadowReason];

/** The lowest of mode, group, profile and guard applies. */
export function resolveSwitches(asker: Asker, profiles: ProfileSettings, monitor: MonitorSettings): Switches {
  const { target } = asker;
  const [name, profile] = chooseProfile(asker, profiles);
  const mode = lowerMode(target.backend.harness, requestedMode(asker.headers));
  const ofModel = resolveFeatures(mode, target.kind.cloud, target.settings?.features);

  const features = { ...ofModel };
  for (const group of FEATURE_GROUPS) features[group] = lowerMode(ofModel[group], profile.groups[group] ?? 'on');
  if (FEATURE_GROUPS.every((group) => features[group] === 'off')) features.mode = 'off';

  const guards: Switches['guards'] = new Map();
  for (const guard of GUARDS) {
    const ceilings: Ceiling[] = [
      [mode, 'mode'],
      [ofModel[guard.group], 'group'],
      [lowerMode(features[guard.group], profile.guards[guard.id] ?? 'on'), 'profile'],
      ownCeiling(guard, target, monitor),
    ];
    if (ceilings.some(([ceiling]) => ceiling === 'off')) continue;
    guards.set(guard, ceilings.find(([ceiling]) => ceiling === 'shadow')?.[1]);
  }
  return { profile: name, preferences: profile, features, guards };
}

export function promotedOn(monitor: MonitorSettings, backend: string): readonly string[] {
  return (Object.hasOwn(monitor.promoted, backend) && monitor.promoted[backend]) || [];
}

function ownCeiling(guard: Guard, { backend, kind }: Target, monitor: MonitorSettings): Ceiling {
  const mode = monitor.guards[guard.id] ?? guard.ships;
  if (mode === 'off') return ['off', 'guard'];
  if (promotedOn(monitor, backend.id).includes(guard.id)) return ['on', 'guard'];
  if (closesReasoning(guard) && !kind.continuation && monitor.ask_again === 'shadow') {
    return ['shadow', 'no_continue_final_message'];
  }
  return needsCalibration(guard) ? ['shadow', 'words_uncalibrated'] : [mode, 'guard'];
}

/** A name that no profile has is passed over, so that a typing error never costs a turn. */
export function chooseProfile(
  { headers, target, client, offersTools }: Asker,
  settings: ProfileSettings,
): [string, Profile] {
  const assigned = offersTools ? settings.with_tools : settings.without_tools;
  const wishes = [headers['x-tandem-profile'], target.backend.harness_profile, assigned[client], assigned.default];
  for (const name of wishes.map(asString)) {
    const profile = findProfile(settings.profiles, name);
    if (profile) return [name, profile];
  }
  throw new Error(`There is no profile "${assigned.default}".`);
}
