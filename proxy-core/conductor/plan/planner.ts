import { pauseIfLarge } from '../../base/slices';
import type { Shape } from '../../contract/plan';
import { asArray, asObject } from '../../protocols/json';
import type { ConductedTurn, Opening } from '../conducted-turn';
import { roleTarget } from '../roles';
import { planAside } from './aside';
import { Draft } from './draft';
import { narratorFor } from './narrator';
import { OrdinaryTurn } from './ordinary-turn';
import type { PlanKit } from './plan-kit';
import { Refusals } from './refusals';
import { wouldEvict } from './room';
import { shapeOf } from './shapes';
import { StatusLines } from './status-lines';
import type { Say } from './status-words';
import { Succession } from './succession';

const NOTE_VERBS = { add: 'added', update: 'updated', archive: 'archived' };

/** A turn as the monitor is to run it. */
type Planned = [ConductedTurn, Opening];

/** Decides what is sent first. Nothing is settled until the backend answers, since the turn may go to another. */
export class Planner {
  private readonly succession: Succession;
  private readonly refusals = new Refusals();

  constructor(private readonly kit: PlanKit) {
    this.succession = new Succession(kit.plans);
  }

  async plan(conducted: ConductedTurn): Promise<Planned> {
    const { turn, client, facts, request } = conducted;
    const offersTools = asArray(request.tools).length > 0;
    const { shapes } = this.kit.documents.shapes.current.value;
    const shape = shapeOf({ client, headers: turn.headers, messages: facts.messages, offersTools }, shapes);
    const draft = new Draft(conducted, { compacts: shape?.kind === 'compaction' });
    return shape ? this.aside(draft, shape) : this.ordinary(draft);
  }

  private async ordinary(draft: Draft): Promise<Planned> {
    const { conducted } = draft;
    const lines = this.statusLines(draft);
    const say: Say = (topic, detail) => lines?.say(topic, detail);
    const remembering = await this.kit.memory.begin(conducted, ({ op, title }) =>
      say('memory', `${NOTE_VERBS[op]}: ${title}`),
    );
    const start = this.succession.startOf(conducted);
    const settle = await new OrdinaryTurn(this.kit, draft, start).plan(remembering, say);

    await pauseIfLarge(conducted.turn.body);

    const turn = { ...conducted.turn, send: remembering?.send ?? conducted.turn.send };
    const shows = lines?.isDue ? draft.decide('states', 'showed status lines') : draft.acts('states');
    return this.finish(draft, { ...conducted, turn: lines && shows ? lines.wrap(turn) : turn }, say, [
      settle,
      start.settle,
    ]);
  }

  private aside(draft: Draft, shape: Shape): Planned {
    const { conducted } = draft;
    const settle = planAside(this.kit, draft, shape, this.succession.compacted(conducted));
    // Such an answer may rightly be empty, or quote a call.
    const guards = new Map([...conducted.switches.guards].filter(([guard]) => guard.group === 'loops'));
    return this.finish(draft, { ...conducted, switches: { ...conducted.switches, guards } }, () => {}, [settle]);
  }

  private statusLines(draft: Draft): StatusLines | undefined {
    const { conducted } = draft;
    const { turn, client, switches, facts } = conducted;
    if (!draft.runs('states') || !turn.stream || draft.wantsJson) return undefined;
    const { channel } = switches.preferences;
    if (turn.translated && channel !== 'content' && facts.tools.size === 0) {
      // A script that asked for no reasoning takes the answer's first block for its text.
      const { reasoning, thinking } = draft.clientSettings;
      if (!reasoning && (asObject(thinking).type ?? 'disabled') === 'disabled') return undefined;
    }
    const { roles, router } = this.kit.documents;
    const narrator = roleTarget(roles.current.value.narrator, this.kit.config.snapshot);
    const narrates = narrator && !wouldEvict(conducted, narrator, router.current.value);
    const usable = channel === 'inline' && client !== 'opencode' ? 'reasoning' : channel;
    return new StatusLines(usable, turn.translated, narrates ? narratorFor(conducted, narrator) : undefined);
  }

  private finish(draft: Draft, conducted: ConductedTurn, say: Say, steps: (() => void)[]): Planned {
    const [body, send] = this.refusals.guard(draft, conducted.turn);
    const onAnswering = (): void => {
      try {
        for (const step of steps) step();
      } catch (error) {
        conducted.journal.fault(error);
      }
    };
    const request = { ...conducted.request, ...draft.fields };
    return [
      { ...conducted, request, turn: { ...conducted.turn, send } },
      { body, say, onAnswering },
    ];
  }
}
