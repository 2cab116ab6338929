import { Split } from 'lucide-react';
import type { NavEntry } from '../shell/screens';

export default { label: 'Routing', icon: Split, group: 'Configure', order: 60 } satisfies NavEntry;
