import type { ConductedTurn } from '../conducted-turn';

/** Why the session's last call was stopped, if this turn can tell the model. `use` is for once the backend answers. */
export function stopHint({
  facts,
  session,
  switches,
  journal,
}: ConductedTurn): { text: string; use(): void } | undefined {
  if (!session.hint || facts.tools.size === 0 || facts.messages.at(-1)?.role !== 'user') return undefined;
  const { guard, text } = session.hint;
  if (!switches.guards.has(guard) || switches.guards.get(guard)) return undefined;
  return {
    text,
    use() {
      session.hint = undefined;
      journal.add({
        kind: 'monitor',
        task: guard.task,
        guard: guard.id,
        feature: guard.group,
        sp: 'SP4',
        rule: 'hint',
        decision: 'PROMPT_TAIL_NOTE',
        action: 'note',
        acted: true,
        trigger: 'A call was stopped earlier in this session.',
        hidden_text: text,
      });
    },
  };
}
