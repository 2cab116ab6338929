import { timingSafeEqual } from 'node:crypto';
import { HTTPException } from 'hono/http-exception';
import { LRUCache } from 'lru-cache';
import { sha256 } from '../config/sealed-key';

const MAX_GUESSES = 10;
const LOCKOUT_MINUTES = 5;

/** Unlike the default clock, this one runs on while the machine sleeps. */
export const WALL_CLOCK = { now: () => Date.now() };

export function sameSecret(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(a)), Buffer.from(sha256(b)));
}

/** Compares the admin password, and stops comparing for an address that keeps guessing. */
export class PasswordCheck {
  /** Only different guesses count, so a script that repeats an old password locks nobody out. */
  private readonly wrongGuesses = new LRUCache<string, Set<string>>({
    max: 1000,
    ttl: LOCKOUT_MINUTES * 60_000,
    perf: WALL_CLOCK,
  });

  constructor(private readonly password: string) {}

  accepts(guess: string, address: string): boolean {
    const wrong = this.wrongGuesses.get(address) ?? new Set();
    if (wrong.size >= MAX_GUESSES) {
      throw new HTTPException(429, { message: `Too many wrong passwords. Try again in ${LOCKOUT_MINUTES} minutes.` });
    }
    if (sameSecret(guess, this.password)) return true;
    this.wrongGuesses.set(address, wrong.add(sha256(guess)));
    return false;
  }
}
