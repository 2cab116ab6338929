import { Wallet } from 'lucide-react';
import type { NavEntry } from '../shell/screens';

export default { label: 'Budgets', icon: Wallet, group: 'Configure', order: 90 } satisfies NavEntry;
