import { withNote } from './chat-request';
import type { ConductedTurn, Opening } from './conducted-turn';
import { argumentLoop } from './guards/argument-loop';

/** Decides what is sent first. Only the hint that follows a stopped call changes the client's request. */
export function openingOf(conducted: ConductedTurn): Opening {
  const { turn, facts, session, switches, journal } = conducted;
  const hint = dueHint(conducted);
  const last = facts.messages.length - 1;
  const { mode: _, ...groups } = switches.features;
  return {
    body: hint ? withNote(turn.body, last, facts.messages[last]?.content, hint) : turn.body,
    onAnswering() {
      const proxy = { backend: turn.target.backend.id, model: turn.target.model, switches: groups };
      journal.add({ kind: 'route', changed: hint !== undefined, extra: { proxy } });
      if (!hint) return;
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
    },
  };
}

/** A title request, which offers no tools, must not use the hint up. */
function dueHint({ facts, session, switches: { guards } }: ConductedTurn): string | undefined {
  const acts = guards.has(argumentLoop) && !guards.get(argumentLoop);
  return acts && facts.tools.size > 0 && facts.messages.at(-1)?.role === 'user' ? session.hint : undefined;
}
