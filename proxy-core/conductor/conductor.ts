import { devNull } from 'node:os';
import { join } from 'node:path';
import type { Target } from '../backends/target';
import type { Upstream } from '../backends/upstream';
import type { ConfigSource } from '../contract/config';
import type { JournalSink } from '../contract/journal';
import type { Failure } from '../protocols/failure';
import { asArray } from '../protocols/json';
import type { JsonBody } from '../protocols/json-body';
import { setAttachmentsAside, type Unpacked } from './attachments';
import { clientOf } from './clients';
import type { ConductedTurn } from './conducted-turn';
import { type Documents, openDocuments } from './documents';
import { Decider } from './laya/decider';
import { SessionAddresses } from './library/addresses';
import { Desk } from './library/desk';
import { Library } from './library/library';
import { Memory } from './memory/memory';
import { Monitor } from './monitor/monitor';
import { Packages } from './plan/packages';
import type { PlanKit } from './plan/plan-kit';
import { Planner } from './plan/planner';
import { Questioner } from './plan/questioner';
import { SessionPlans } from './plan/session-plans';
import type { Conductor, RelayedTurn, Source } from './port';
import { Sessions } from './sessions';
import { resolveSwitches } from './switches';
import { maskingSink } from './text/mask-secrets';
import { withoutTraces } from './traces';
import { readTurnFacts } from './turn-facts';
import { TurnJournal } from './turn-journal';

export interface ConductorOptions {
  /** Holds the settings. Null means no conductor: every turn is relayed as it is. */
  folder: string | null;
  journal: JournalSink;
  config: ConfigSource;
  upstream: Upstream;
  /** Called when a note was written. */
  onChange(): void;
}

const FAULT: Failure = { status: 500, code: 'conductor_fault', message: 'The conductor failed. Its journal says why.' };

export class TurnConductor implements Conductor {
  readonly enabled: boolean;
  readonly documents: Documents;
  readonly memory: Memory;
  readonly library: Library;
  readonly decider: Decider;
  readonly addresses: SessionAddresses;
  readonly desk: Desk;
  readonly kit: PlanKit;
  private readonly planner: Planner;
  private readonly sink: JournalSink;
  private readonly sessions = new Sessions();
  private readonly monitor = new Monitor();

  constructor({ folder, journal, config, upstream, onChange }: ConductorOptions) {
    this.enabled = folder !== null;
    this.sink = maskingSink(journal, config);
    this.documents = openDocuments(folder);
    const { memory, library, roles, settings } = this.documents;
    // Nothing exists below the null device, and nothing can be written there.
    const files = folder ?? devNull;
    this.memory = new Memory({ folder: files, config, settings: () => memory.current.value, onChange });
    this.addresses = new SessionAddresses(files);
    this.library = new Library(folder, () => library.current.value);
    this.decider = new Decider(() => roles.current.value, config, upstream);
    const keepTexts = () => settings.current.value.keep_texts;
    this.desk = new Desk({ library: this.library, decider: this.decider, journal: this.sink, keepTexts });
    this.kit = {
      config,
      documents: this.documents,
      memory: this.memory,
      library: this.library,
      decider: this.decider,
      addresses: this.addresses,
      packages: new Packages(folder, () => this.documents.packages.current.value, this.library),
      plans: new SessionPlans(join(files, 'dash-sessions')),
      questioner: new Questioner(),
    };
    this.planner = new Planner(this.kit);
  }

  withoutTraces(source: Source, body: JsonBody, target: Target): JsonBody {
    return withoutTraces(this.kit, source, body, target);
  }

  async conduct(turn: RelayedTurn): Promise<Failure | undefined> {
    let sent = false;
    const send: RelayedTurn['send'] = (body, listener) => {
      sent = true;
      return turn.send(body, listener);
    };
    let end = (): void => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    try {
      const conducted = this.prepare(await setAttachmentsAside({ ...turn, send }), ended);
      if (conducted) return await this.monitor.run(...(await this.planner.plan(conducted)));
    } catch (error) {
      const origin = { session_key: '', client_kind: turn.clientKind, profile: '', mode: turn.target.backend.harness };
      new TurnJournal(this.sink, turn, origin, this.documents.settings.current.value.keep_texts).fault(error);
      // Guards' faults end further in. One that gets here in mid-answer must not make the backend answer twice.
      if (sent) return FAULT;
    } finally {
      end();
    }
    return (await turn.send(turn.body, (frames) => void turn.write(frames))).failure;
  }

  /** Undefined for a turn that the conductor has nothing to do with. */
  private prepare({ turn, request, hasAttachments }: Unpacked, ended: Promise<void>): ConductedTurn | undefined {
    if (!request || (request.n ?? 1) !== 1) return;
    const facts = readTurnFacts(request);
    // Edits find a message by its index, which an item that is no message would shift.
    if (facts.messages.length === 0 || facts.messages.length !== asArray(request.messages).length) return;

    const { monitor, profiles, settings } = this.documents;
    const client = clientOf(turn.clientKind, facts);
    const asker = { ...turn, client, offersTools: asArray(request.tools).length > 0 };
    const switches = resolveSwitches(asker, profiles.current.value, monitor.current.value);
    const { profile, features } = switches;
    Object.assign(turn.columns, { profile, profile_version: profiles.current.version, conductor_mode: features.mode });
    if (features.mode === 'off') return;

    const session = this.sessions.of(turn, facts.messages);
    const origin = { session_key: session.key, client_kind: client, profile, mode: features.mode };
    const journal = new TurnJournal(this.sink, turn, origin, settings.current.value.keep_texts);
    return {
      turn,
      request,
      facts,
      hasAttachments,
      client,
      session,
      switches,
      journal,
      ended,
      limits: monitor.current.value.limits,
    };
  }
}
