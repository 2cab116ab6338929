import type { NoteRecord } from '../../contract/memory';
import type { ConductedTurn } from '../conducted-turn';
import { projectRoot } from '../turn-facts';

/** Where a conversation takes place. `project` is empty when the client names no working directory. */
export interface Place {
  project: string;
  session: string;
}

export function placeOf({ facts, session }: ConductedTurn): Place {
  return { project: projectRoot(facts) ?? '', session: session.key };
}

/** A project's note holds in the folders below it too. */
export function appliesTo({ scope, project, session }: NoteRecord, place: Place): boolean {
  if (scope === 'project') return place.project !== '' && asFolder(place.project).startsWith(asFolder(project));
  return scope === 'user' || session === place.session;
}

const asFolder = (path: string): string => `${path}/`.replace(/[\\/]+/g, '/');
