import { z } from 'zod';
import { MODES } from './modes';

export const modeSchema = z.enum(MODES);
export type Mode = z.infer<typeof modeSchema>;

export const FEATURE_GROUPS = [
  'class',
  'effort',
  'packages',
  'side',
  'loops',
  'e1',
  'tools',
  'compaction',
  'states',
  'memory',
] as const;
export type FeatureGroup = (typeof FEATURE_GROUPS)[number];

export const featureSwitchesSchema = z.partialRecord(z.enum(FEATURE_GROUPS), z.enum(['inherit', ...MODES]));
export type FeatureSwitches = z.infer<typeof featureSwitchesSchema>;
export type ResolvedFeatures = { mode: Mode } & Record<FeatureGroup, Mode>;

const CLOUD_DEFAULTS: Partial<Record<FeatureGroup, Mode>> = {
  packages: 'off',
  e1: 'off',
  tools: 'shadow',
  memory: 'shadow',
};

export function lowerMode(a: Mode, b: Mode): Mode {
  return MODES.indexOf(a) <= MODES.indexOf(b) ? a : b;
}

/** What `inherit` means: a cloud holds back the groups that cost money on every turn. */
function inheritedMode(group: FeatureGroup, cloud: boolean): Mode {
  return (cloud && CLOUD_DEFAULTS[group]) || 'on';
}

export function resolveFeatures(mode: Mode, cloud: boolean, switches: FeatureSwitches = {}): ResolvedFeatures {
  const groups = FEATURE_GROUPS.map((group) => {
    const chosen = switches[group] ?? 'inherit';
    return [group, lowerMode(mode, chosen === 'inherit' ? inheritedMode(group, cloud) : chosen)];
  });
  return { mode, ...Object.fromEntries(groups) };
}
