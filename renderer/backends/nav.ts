import { Server } from 'lucide-react';
import type { NavEntry } from '../shell/screens';

export default { label: 'Backends', icon: Server, group: 'Configure', order: 50 } satisfies NavEntry;
