import { HTTPException } from 'hono/http-exception';
import { LRUCache } from 'lru-cache';
import { sha256 } from '../base/sha256';
import { sameSecret } from './bearer';

const MAX_GUESSES = 10;
/** One machine can have any number of IPv6 addresses. */
const MAX_GUESSES_IN_ALL = 100;
const LOCKOUT_MINUTES = 5;

/** Unlike the default clock, this one runs on while the machine sleeps. */
export const WALL_CLOCK = { now: () => Date.now() };

/** Compares the admin password, and stops comparing for an address that keeps guessing, or when many together do. */
export class PasswordCheck {
  /** The address of each recent wrong guess. Only different guesses count, so repeating an old password locks nobody out. */
  private readonly wrongGuesses = new LRUCache<string, string>({
    max: MAX_GUESSES_IN_ALL,
    ttl: LOCKOUT_MINUTES * 60_000,
    perf: WALL_CLOCK,
  });

  constructor(private readonly password: string) {}

  accepts(guess: string, address: string): boolean {
    const guessers = [...this.wrongGuesses.values()];
    if (
      guessers.length >= MAX_GUESSES_IN_ALL ||
      guessers.filter((guesser) => guesser === address).length >= MAX_GUESSES
    ) {
      throw new HTTPException(429, { message: `Too many wrong passwords. Try again in ${LOCKOUT_MINUTES} minutes.` });
    }
    if (sameSecret(guess, this.password)) return true;
    this.wrongGuesses.set(`${address} ${sha256(guess)}`, address);
    return false;
  }
}
