import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import { z } from 'zod';
import { sha256 } from '../base/sha256';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** A backend's key as it is stored. The hints stay readable while the master key is out of reach. */
export const sealedKeySchema = z.object({
  origin: z.string(),
  master_fingerprint: z.string(),
  /** Base64 of nonce, tag and ciphertext. */
  box: z.string(),
  last4: z.string().nullable(),
  sha256_6: z.string(),
});
export type SealedKey = z.infer<typeof sealedKeySchema>;

export function fingerprintOf(master: Buffer): string {
  return createHmac('sha256', master).update('tandem-dash master key').digest('hex').slice(0, 16);
}

export function hintsOf(key: string): Pick<SealedKey, 'last4' | 'sha256_6'> {
  // Four characters would give most of a short key away.
  return { last4: key.length < 8 ? null : key.slice(-4), sha256_6: sha256(key).slice(0, 6) };
}

/** The origin is authenticated with the key, so even an edit of the database cannot send it elsewhere. */
export function seal(key: string, origin: string, master: Buffer): SealedKey {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, master, nonce).setAAD(Buffer.from(origin));
  const ciphertext = Buffer.concat([cipher.update(key, 'utf8'), cipher.final()]);
  const box = Buffer.concat([nonce, cipher.getAuthTag(), ciphertext]).toString('base64');
  return { origin, master_fingerprint: fingerprintOf(master), box, ...hintsOf(key) };
}

/** Null under another master key, or when the record was altered. */
export function unseal({ box, origin }: SealedKey, master: Buffer): string | null {
  const bytes = Buffer.from(box, 'base64');
  try {
    const decipher = createDecipheriv(CIPHER, master, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
    decipher.setAAD(Buffer.from(origin)).setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]).toString();
  } catch {
    return null;
  }
}
