import argumentLoop from '../guards/argument-loop';
import type { Draft } from './draft';

/** Tells the model, once, why its last call was stopped. Returns the step that uses the hint up. */
export function addStopHint(draft: Draft): () => void {
  const { facts, session, switches, journal } = draft.conducted;
  const { hint } = session;
  const acts = switches.guards.has(argumentLoop) && !switches.guards.get(argumentLoop);
  if (!hint || !acts || facts.tools.size === 0 || facts.messages.at(-1)?.role !== 'user') return () => {};

  draft.note(facts.messages.length - 1, hint);
  return () => {
    session.hint = undefined;
    journal.add({
      kind: 'monitor',
      task: argumentLoop.task,
      guard: argumentLoop.id,
      feature: argumentLoop.group,
      sp: 'SP4',
      rule: 'hint',
      decision: 'PROMPT_TAIL_NOTE',
      action: 'note',
      acted: true,
      trigger: 'A call was stopped earlier in this session.',
      hidden_text: hint,
    });
  };
}
