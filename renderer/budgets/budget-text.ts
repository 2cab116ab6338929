import type { Budget } from '../../proxy-core/contract/config';
import { formatUsd } from '../../proxy-core/contract/format';

export const describeBudget = ({ usd, period }: Budget): string => `${formatUsd(usd * 1e6)} a ${period}`;
