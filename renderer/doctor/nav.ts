import { Stethoscope } from 'lucide-react';
import type { NavEntry } from '../shell/screens';

export default { label: 'Doctor', icon: Stethoscope, group: 'App', order: 105 } satisfies NavEntry;
