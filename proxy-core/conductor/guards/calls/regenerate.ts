import { parseObject } from '../../../protocols/json';
import { opening } from '../../excerpts';
import type { Call, Finding } from '../../guard';

/** What is wrong with one call, and what to tell the model about it. */
export interface Objection {
  rule: string;
  evidence: string;
  advice: string;
}

const BYSTANDER = 'Not run, because another call of this turn was refused. Send it again if you still need it.';

/** A finding about the first call objected to. Its remedy answers every call, since none of them will run. */
export function regenerate(calls: readonly Call[], object: (call: Call) => Objection | undefined): Finding | undefined {
  const judged = calls.map((call) => ({ call, objection: object(call) }));
  const first = judged.find(({ objection }) => objection);
  if (!first?.objection) return;
  const answered = judged.map(({ call, objection }) => ({
    ...call,
    // Ollama and many chat templates refuse a history whose arguments do not parse.
    arguments: parseObject(call.arguments) ? call.arguments : '{}',
    result: objection ? `Not run. ${objection.evidence} ${objection.advice}` : BYSTANDER,
  }));
  return {
    rule: first.objection.rule,
    evidence: first.objection.evidence,
    excerpt: opening(`${first.call.name} ${first.call.arguments}`),
    remedy: { type: 'regenerate', calls: answered },
  };
}
