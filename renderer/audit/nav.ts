import { ScrollText } from 'lucide-react';
import type { NavEntry } from '../shell/screens';

export default { label: 'Audit', icon: ScrollText, group: 'App', order: 110 } satisfies NavEntry;
