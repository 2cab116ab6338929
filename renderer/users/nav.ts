import { KeyRound } from 'lucide-react';
import type { NavEntry } from '../shell/screens';

export default { label: 'Users', icon: KeyRound, group: 'Configure', order: 80 } satisfies NavEntry;
