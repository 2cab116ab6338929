export const CHARACTERS_PER_TOKEN = 3.5;

/** Steers guards, and never enters the ledger. */
export function estimateTokens(characters: number): number {
  return Math.ceil(characters / CHARACTERS_PER_TOKEN);
}
