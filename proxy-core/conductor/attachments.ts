import { inSlices, pauseIfLarge } from '../base/slices';
import { type JsonObject, parseObject } from '../protocols/json';
import { type JsonBody, JsonIntake } from '../protocols/json-body';
import { joined } from '../protocols/pieces';
import { Blobs } from '../protocols/pivot/blobs';
import type { RelayedTurn, Turn } from './port';

export interface Unpacked {
  turn: Turn;
  request: JsonObject | undefined;
  hasAttachments: boolean;
}

/** The conductor reads and edits a turn with a short mark for each large image or file. Sending puts them back. */
export async function setAttachmentsAside(relayed: RelayedTurn): Promise<Unpacked> {
  const blobs = new Blobs();
  const abridged = relayed.clientBody.hasBlobs ? blobs.takeFrom(await scanned(relayed.body), 'messages') : '';
  const hasAttachments = blobs.count > 0;
  const body = hasAttachments ? Buffer.from(abridged) : joined(relayed.body);
  const send: Turn['send'] = (edited, listener) => {
    if (edited === body) return relayed.send(relayed.body, listener);
    return relayed.send(hasAttachments ? blobs.putInto(edited.toString()) : [edited], listener);
  };
  await pauseIfLarge(body);
  const request = parseObject(body.toString());
  await pauseIfLarge(body);
  return { turn: { ...relayed, body, send }, request, hasAttachments };
}

async function scanned(pieces: readonly Buffer[]): Promise<JsonBody> {
  const intake = new JsonIntake();
  await inSlices(pieces, (piece) => intake.push(piece));
  return intake.end();
}
