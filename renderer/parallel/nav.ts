import { Rows3 } from 'lucide-react';
import type { NavEntry } from '../shell/screens';

export default { label: 'Parallel', icon: Rows3, group: 'Watch', order: 30 } satisfies NavEntry;
