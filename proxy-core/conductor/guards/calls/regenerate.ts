import type { Call, Finding } from '../../guard';
import { opening } from '../../text/excerpts';
import { argumentsOf } from './arguments';

/** What is wrong with one call, and what to tell the model about it. */
export interface Objection {
  rule: string;
  evidence: string;
  advice: string;
  /** Set when the call must not reach the client even if no better one comes. It tells the user why. */
  withheld?: string;
}

/** Clients that mend JSON themselves would close such a call, and write half a file. */
export const truncated = (name: string): Objection => ({
  rule: 'truncated',
  evidence: `The arguments of ${name} stop before their end.`,
  advice: 'Send the whole call again. If its content is long, split it over several smaller calls.',
  withheld: `The call to ${name} was cut off before its end. Nothing was run.`,
});

const BYSTANDER = 'Not run, because another call of this turn was refused. Send it again if you still need it.';

/** A finding about the first call objected to. Its remedy answers every call, since none of them will run. */
export function regenerate(calls: readonly Call[], object: (call: Call) => Objection | undefined): Finding | undefined {
  const judged = calls.map((call) => ({ call, objection: object(call) }));
  const first = judged.find(({ objection }) => objection);
  if (!first?.objection) return;
  const answered = judged.map(({ call, objection }) => ({
    ...call,
    // Ollama and many chat templates refuse a history whose arguments do not parse.
    arguments: argumentsOf(call) ? call.arguments : '{}',
    result: objection ? `Not run. ${objection.evidence} ${objection.advice}` : BYSTANDER,
  }));
  const withheld = judged.map(({ objection }) => objection?.withheld).find(Boolean);
  return {
    rule: first.objection.rule,
    evidence: first.objection.evidence,
    excerpt: opening(`${first.call.name} ${first.call.arguments}`),
    remedy: { type: 'regenerate', calls: answered, withheld },
  };
}
