import { Settings2 } from 'lucide-react';
import type { NavEntry } from '../shell/screens';

export default { label: 'Settings', icon: Settings2, group: 'App', order: 120 } satisfies NavEntry;
