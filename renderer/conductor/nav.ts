import { LifeBuoy } from 'lucide-react';
import type { NavEntry } from '../shell/screens';

export default { label: 'Conductor', icon: LifeBuoy, group: 'Watch', order: 40 } satisfies NavEntry;
