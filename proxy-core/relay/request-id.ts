import { randomUUID } from 'node:crypto';

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));
const hex16 = (value: number): string => `${HEX[(value >> 8) & 0xff]}${HEX[value & 0xff]}`;

/** Made many at a time, which costs far less than one for each request. */
let randomParts: string[] = [];

/** A version 7 UUID. Ids that rise with time keep the ledger's index cheap to write. */
export function requestId(ms: number): string {
  if (randomParts.length === 0) randomParts = Array.from({ length: 128 }, () => randomUUID().slice(15));
  return `${hex16(ms / 2 ** 32)}${hex16(ms / 2 ** 16)}-${hex16(ms)}-7${randomParts.pop()}`;
}
