import { formatTokens, formatUsd, plural, UNKNOWN } from '../../proxy-core/contract/format';
import type { ExtraCost } from '../../proxy-core/contract/journal-reports';
import type { KindInfo } from '../../proxy-core/contract/kind';
import type { FeatureGroup } from '../../proxy-core/contract/switches';

export const GROUP_TITLES: Record<FeatureGroup, string> = {
  class: 'Task class',
  effort: 'Thinking effort',
  packages: 'Guidance notes',
  side: 'Titles and summaries',
  loops: 'Loops',
  e1: 'Empty turns',
  tools: 'Tool checks',
  compaction: 'Compaction',
  states: 'Status lines',
  memory: 'Memory',
};

const COSTS: Record<FeatureGroup, string> = {
  class: 'Up to three short requests for each new user message, in shadow too.',
  effort: 'No extra request. Where a model has levels, a harder task thinks longer.',
  packages: 'Input tokens on every turn.',
  side: 'Saves tokens.',
  loops: 'Watching is free. Closing a loop is a second request that continues the first.',
  e1: 'Each rescue is one more full request.',
  tools: 'Checks and repairs are free. Asking for a call again is one more full request.',
  compaction: 'A few more input tokens when a client compacts.',
  states: 'Free, unless a narrator words them.',
  memory: 'Input tokens for the notes, and the writer’s requests.',
};
const LOOPS_WITHOUT_CONTINUATION =
  'Watching is free. This backend cannot continue a message, so closing a loop means asking again with thinking off.';

/** The groups that send requests of their own as shipped. */
export const SENDING_GROUPS: readonly FeatureGroup[] = ['class', 'loops', 'e1', 'tools', 'memory'];

export function costSentence(group: FeatureGroup, kind: KindInfo): string {
  return group === 'loops' && !kind.can_continue ? LOOPS_WITHOUT_CONTINUATION : COSTS[group];
}

export function sumCosts(costs: readonly ExtraCost[]): ExtraCost {
  const sum = (field: keyof ExtraCost) =>
    costs.reduce<number | null>((total, cost) => (cost[field] === null ? total : (total ?? 0) + cost[field]), null);
  return {
    extra_requests: sum('extra_requests') ?? 0,
    extra_tokens: sum('extra_tokens'),
    extra_cost_micros: sum('extra_cost_micros'),
    extra_uncosted: sum('extra_uncosted') ?? 0,
  };
}

/** No request costs nothing; one without a price is unpriced, and one without usage unknown. */
export function extraAmount({ extra_requests, extra_tokens, extra_cost_micros, extra_uncosted }: ExtraCost): string {
  if (extra_requests === 0) return formatUsd(0);
  if (extra_cost_micros === null) return extra_tokens === null ? UNKNOWN : 'unpriced';
  return `${extra_uncosted > 0 ? '≥ ' : ''}${formatUsd(extra_cost_micros)}`;
}

export function extraVolume({ extra_requests, extra_tokens }: ExtraCost): string {
  const requests = plural(extra_requests, 'request');
  return extra_tokens === null ? requests : `${requests}, ${formatTokens(extra_tokens)} tokens`;
}
