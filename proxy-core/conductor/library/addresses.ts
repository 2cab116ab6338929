import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { modeSchema } from '../../contract/switches';
import type { JsonBody } from '../../protocols/json-body';
import type { ConductedTurn } from '../conducted-turn';
import { StateFile } from '../files/state-file';
import type { Session } from '../sessions';

const HOUR_MS = 3_600_000;
const VALID_MS = 48 * HOUR_MS;
const MOST_TOKENS = 1000;
const TOKEN_IN_JSON = /(\/s\\?\/)([\w-]{12})/g;

const holderSchema = z.object({
  token: z.string(),
  expires_ms: z.number(),
  owner: z.string(),
  account: z.string().nullable(),
  session_key: z.string(),
  client_kind: z.string(),
  profile: z.string(),
  mode: modeSchema,
  backend: z.string(),
  model: z.string(),
  library: z.int(),
  laya: z.int(),
});
/** The session that a token was given to. */
export type Holder = z.infer<typeof holderSchema>;
export type Fetches = Pick<Holder, 'library' | 'laya'>;

/** Gives each session an address of its own, under which its model reaches the library and Laya without a key. */
export class SessionAddresses {
  private readonly file: StateFile<{ tokens: Holder[] }>;

  constructor(folder: string) {
    const schema = z.object({ tokens: z.array(holderSchema).default([]) });
    this.file = new StateFile(join(folder, 'dash-session-tokens.json'), schema);
  }

  /** The same for as long as it is valid, which is 48 hours from when it was last given out. */
  of({ turn, session, switches }: ConductedTurn): string {
    const known = this.holderOf(session);
    const holder: Holder = {
      token: randomBytes(9).toString('base64url'),
      owner: session.owner,
      account: turn.account,
      session_key: session.key,
      client_kind: turn.clientKind,
      profile: switches.profile,
      mode: switches.features.mode,
      backend: turn.target.backend.id,
      model: turn.target.model,
      library: 0,
      laya: 0,
      ...known,
      expires_ms: Date.now() + VALID_MS,
    };
    if (!known || holder.expires_ms - known.expires_ms > HOUR_MS) {
      this.file.save({ tokens: [...this.valid().filter((other) => other !== known), holder].slice(-MOST_TOKENS) });
    }
    return `${turn.origin}/s/${holder.token}`;
  }

  /** A map looks it up by its hash, so the time taken says nothing about a token. */
  find(token: string): Holder | undefined {
    return new Map(this.valid().map((holder) => [holder.token, holder])).get(token);
  }

  get anyValid(): boolean {
    return this.file.value.tokens.some(({ expires_ms }) => expires_ms > Date.now());
  }

  mayBeIn(body: JsonBody): boolean {
    return this.anyValid && (body.includes('/s/') || body.includes('/s\\/'));
  }

  /** A JSON text in which each session's address is one that belongs to nobody. */
  withoutTokens(json: string): string {
    const tokens = new Set(this.valid().map(({ token }) => token));
    if (tokens.size === 0) return json;
    return json.replace(TOKEN_IN_JSON, (found, path: string, token: string) =>
      tokens.has(token) ? `${path}none` : found,
    );
  }

  fetches(session: Session): Fetches {
    const { library = 0, laya = 0 } = this.holderOf(session) ?? {};
    return { library, laya };
  }

  private holderOf({ owner, key }: Session): Holder | undefined {
    return this.valid().find((holder) => holder.owner === owner && holder.session_key === key);
  }

  private valid(): Holder[] {
    return this.file.value.tokens.filter(({ expires_ms }) => expires_ms > Date.now());
  }
}
