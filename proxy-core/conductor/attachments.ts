import { type JsonObject, parseObject } from '../protocols/json';
import { JsonIntake } from '../protocols/json-body';
import { Blobs } from '../protocols/pivot/blobs';
import type { RelayedTurn, Turn } from './port';
import { inSlices } from './slices';

export interface Unpacked {
  turn: Turn;
  request: JsonObject | undefined;
  hasAttachments: boolean;
}

/** The conductor reads and edits a turn with a short mark for each large image or file. Sending puts them back. */
export async function setAttachmentsAside(relayed: RelayedTurn): Promise<Unpacked> {
  const intake = new JsonIntake();
  await inSlices(relayed.body, (piece) => intake.push(piece));
  const whole = intake.end();
  const blobs = new Blobs();
  const text = blobs.takeFrom(whole, 'messages');
  const hasAttachments = blobs.count > 0;
  const body = hasAttachments ? Buffer.from(text) : whole.bytes;
  const send: Turn['send'] = (edited, listener) => {
    if (edited === body) return relayed.send(relayed.body, listener);
    return relayed.send(hasAttachments ? blobs.putInto(edited.toString()) : [edited], listener);
  };
  return { turn: { ...relayed, body, send }, request: parseObject(text), hasAttachments };
}
