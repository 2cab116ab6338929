/** A rolling hash of the last 32 characters: each step shifts the oldest one out. */
export function roll(hash: number, character: number): number {
  const mixed = Math.imul(character + 1, 0x9e3779b1);
  return ((hash << 1) + (mixed ^ (mixed >>> 15))) | 0;
}

/** A place in a table of 2 ** bits. */
export function slotOf(hash: number, bits: number): number {
  return Math.imul(hash, 0x85ebca6b) >>> (32 - bits);
}
