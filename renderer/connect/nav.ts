import { Plug } from 'lucide-react';
import type { NavEntry } from '../shell/screens';

export default { label: 'Connect', icon: Plug, group: 'Configure', order: 70 } satisfies NavEntry;
