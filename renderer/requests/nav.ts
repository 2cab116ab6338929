import { ArrowLeftRight } from 'lucide-react';
import type { NavEntry } from '../shell/screens';

export default { label: 'Requests', icon: ArrowLeftRight, group: 'Watch', order: 20 } satisfies NavEntry;
