import { Rocket } from 'lucide-react';
import type { NavEntry } from '../shell/screens';

export default { label: 'Setup', icon: Rocket, group: 'App', order: 100 } satisfies NavEntry;
