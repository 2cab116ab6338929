import type { MonitorSettings } from '../contract/conductor';
import type { JsonObject } from '../protocols/json';
import type { TurnFacts } from './guard';
import type { Say } from './plan/status-words';
import type { Turn } from './port';
import type { Session } from './sessions';
import type { Switches } from './switches';
import type { TurnJournal } from './turn-journal';

/** A turn with all that the conductor has worked out about it before anything is sent. */
export interface ConductedTurn {
  turn: Turn;
  /** The chat request, parsed. It is only read: edits go to the bytes. */
  request: JsonObject;
  facts: TurnFacts;
  /** Then `turn.body` and `request` hold marks in their place, which only `turn.send` fills in. */
  hasAttachments: boolean;
  /** The client's kind, as far as the request itself shows it. */
  client: string;
  session: Session;
  switches: Switches;
  limits: MonitorSettings['limits'];
  journal: TurnJournal;
  /** Resolves when the turn is settled. */
  ended: Promise<void>;
}

/** The first request of a turn. */
export interface Opening {
  body: Buffer;
  /** Tells the user of an act, where status lines are on. */
  say: Say;
  /** Called once the backend begins to answer. Until then the turn may be tried again, so nothing is used up before. */
  onAnswering(): void;
}
