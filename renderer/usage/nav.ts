import { ChartColumn } from 'lucide-react';
import type { NavEntry } from '../shell/screens';

export default { label: 'Usage', icon: ChartColumn, group: 'Watch', order: 10 } satisfies NavEntry;
