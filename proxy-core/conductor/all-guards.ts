/// <reference types="vite/client" />
import type { Task } from '../contract/journal';
import type { Guard } from './guard';

/** C4 repairs, so it comes before the checks that judge what would really run. */
const ORDER: Record<Task, number> = { D1: 0, D2: 1, A1: 2, C4: 3, C3: 4, C1: 5, C2: 6, E1: 7 };

const inShadow = (guard: Guard): number => Number(guard.ships === 'shadow');

/** The default export of each file in `guards/`, in the order in which they run. */
export const GUARDS: readonly Guard[] = Object.values(
  import.meta.glob<Guard>(['./guards/*.ts', '!**/*.test.ts'], { eager: true, import: 'default' }),
).sort((a, b) => ORDER[a.task] - ORDER[b.task] || inShadow(a) - inShadow(b));
