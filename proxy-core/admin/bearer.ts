import { timingSafeEqual } from 'node:crypto';
import type { Context } from 'hono';
import { sha256 } from '../base/sha256';

export function bearerOf(context: Context): string | undefined {
  return /^bearer +(.+)$/i.exec(context.req.header('authorization') ?? '')?.[1];
}

/** Takes the same time wherever the two differ, and whatever their lengths. */
export function sameSecret(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(a)), Buffer.from(sha256(b)));
}
