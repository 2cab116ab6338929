import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import { onDemand } from '../api/on-demand';

export const NAV_GROUPS = ['Watch', 'Configure', 'App'] as const;

/** The default export of a screen's `nav.ts`. */
export interface NavEntry {
  label: string;
  icon: LucideIcon;
  group: (typeof NAV_GROUPS)[number];
  order: number;
}

const entries = import.meta.glob<NavEntry>('../*/nav.ts', { eager: true, import: 'default' });
const modules = import.meta.glob<{ default: ComponentType }>('../*/screen.tsx');

/** Each folder with a `screen.tsx` and a `nav.ts` is a screen, at `#/<folder>`. */
export const SCREENS = Object.entries(modules)
  .flatMap(([file, load]) => {
    const folder = file.split('/')[1];
    const entry = entries[`../${folder}/nav.ts`];
    return entry ? [{ ...entry, path: `/${folder}`, Screen: onDemand(load) }] : [];
  })
  .sort((a, b) => a.order - b.order);

export const HOME = '/usage';

export function preloadFirstScreen(): void {
  const wanted = /^#(\/\w+)/.exec(location.hash)?.[1] ?? HOME;
  SCREENS.find(({ path }) => path === wanted)?.Screen.preload();
}
