import type { Shape } from '../../contract/plan';
import type { Fetches } from '../library/addresses';
import { stillThinks, thinkingOff } from '../thinking';
import type { Draft } from './draft';
import { hasThinkingBudget } from './effort';
import type { SessionPlan } from './session-plans';

/** Room for any short JSON answer: one that is cut is of no use at all. */
const JSON_CAP = 1024;
const CAP_FIELDS = ['max_tokens', 'max_completion_tokens'];

/** Caps a title or the like, and turns its thinking off. */
export function planSide(draft: Draft, shape: Shape): void {
  const { turn, request, facts } = draft.conducted;
  const keepsThinking = !shape.thinking_off || hasThinkingBudget(draft.clientSettings);
  const off = keepsThinking ? {} : thinkingOff(turn.target, facts.tools.size > 0);
  if (Object.keys(off).length > 0 && draft.decide('side', 'turned thinking off')) Object.assign(draft.fields, off);
  // Thinking counts against the cap, and would use it up.
  if (shape.cap === null || keepsThinking) return;

  const needsRoom = shape.json || draft.wantsJson || stillThinks(turn.target.model, off);
  const cap = needsRoom ? Math.max(shape.cap, JSON_CAP) : shape.cap;
  if (
    (facts.outputLimit ?? Number.POSITIVE_INFINITY) <= cap ||
    !draft.decide('side', `capped the answer at ${cap} tokens`)
  )
    return;
  const given = CAP_FIELDS.filter((field) => typeof request[field] === 'number');
  for (const field of given.length > 0 ? given : [turn.target.kind.dialect.maxTokensField]) draft.fields[field] = cap;
}

/** Asks a summary to carry on what the runtime told the model. Its packages are named only where they may go. */
export function compactionSection({ inside }: Shape, plan: SessionPlan, fetches: Fetches | undefined): string {
  const place = inside ? `as the last part inside <${inside}>, before </${inside}>` : 'as its last section';
  const facts = fetches && [
    plan.packages.length > 0 && `- Active packages: ${plan.packages.join(', ')}`,
    plan.address && `- Session address: ${plan.address}`,
    plan.address && `- Fetches: library ${fetches.library}, Laya ${fetches.laya}`,
  ];
  return [
    `Write the summary in exactly the form asked for above, and add this ${place}. Fill in the last line.`,
    '## TandemLLM',
    ...(facts ?? []).filter(Boolean),
    '- Open checks: (the tests or checks still to be run, or "none")',
  ].join('\n');
}
