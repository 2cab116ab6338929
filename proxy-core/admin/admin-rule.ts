import { randomBytes } from 'node:crypto';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { HTTPException } from 'hono/http-exception';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { sha256 } from '../base/sha256';
import type { ConfigSource } from '../contract/config';
import type { SessionView } from '../contract/config-api';
import { PasswordCheck, WALL_CLOCK } from './admin-rule-password';
import { bearerOf, sameSecret } from './bearer';
import { readJson } from './errors';
import type { AdminEnv } from './services';

const COOKIE = 'tandem_session';
const SESSION_SECONDS = 12 * 3600;
const SIGN_IN_KIB = 16;
const NO_PASSWORD = 'The admin API serves only local callers until an admin password is set in TANDEM_ADMIN_TOKEN.';

/** An image, a script or a blind `fetch` on another site's page sends no Origin, but the browser says whose it is. */
function isFromOtherPage({ req }: Context): boolean {
  return Boolean(req.header('sec-fetch-site')?.endsWith('-site')) && req.header('sec-fetch-dest') !== 'document';
}

/** Serves `/v1/session` and guards every other admin route: 401 asks for a sign-in, and 403 means that none would help. */
export function adminRule({ config, ownerToken }: { config: ConfigSource; ownerToken: string }): Hono<AdminEnv> {
  const { admin_token, dashboard_login } = config.snapshot.access;
  const password = admin_token === null ? null : new PasswordCheck(admin_token);
  const sessions = new LRUCache<string, true>({ max: 1000, ttl: SESSION_SECONDS * 1000, perf: WALL_CLOCK });
  const sessionOf = (context: Context) => sha256(getCookie(context, COOKIE) ?? '');
  const view = (signed_in: boolean): SessionView => ({ password_set: password !== null, signed_in });

  /** The caller's name in audit rows, or null for one who may not come in. */
  function identify(context: Context<AdminEnv>): string | null {
    const { via, address } = context.env.caller;
    const bearer = bearerOf(context);
    if (via === 'window') return 'window';
    if ((via === 'local' && !dashboard_login) || (bearer && sameSecret(bearer, ownerToken))) return 'local';
    const isAdmin = sessions.has(sessionOf(context)) || (bearer && password?.accepts(bearer, address));
    return isAdmin ? `admin@${address}` : null;
  }

  const guard: MiddlewareHandler<AdminEnv> = (context, next) => {
    if (isFromOtherPage(context)) throw new HTTPException(403, { message: 'Other pages may not use the admin API.' });
    const actor = identify(context);
    if (!actor && !password) throw new HTTPException(403, { message: NO_PASSWORD });
    if (!actor) throw new HTTPException(401, { message: 'Sign in, or send the admin password as a bearer token.' });
    context.set('actor', actor);
    return next();
  };

  return new Hono<AdminEnv>()
    .get('/v1/session', (context) => context.json(view(identify(context) !== null)))
    .post('/v1/session', async (context) => {
      if (!password) throw new HTTPException(403, { message: NO_PASSWORD });
      const given = z.object({ password: z.string().trim() }).parse(await readJson(context, SIGN_IN_KIB));
      if (!password.accepts(given.password, context.env.caller.address)) {
        throw new HTTPException(401, { message: 'That is not the admin password.' });
      }
      const token = randomBytes(32).toString('base64url');
      sessions.set(sha256(token), true);
      const secure = context.req.header('origin')?.startsWith('https:');
      setCookie(context, COOKIE, token, { httpOnly: true, sameSite: 'Strict', maxAge: SESSION_SECONDS, secure });
      return context.json(view(true));
    })
    .delete('/v1/session', (context) => {
      sessions.delete(sessionOf(context));
      deleteCookie(context, COOKIE);
      return context.json(view(identify(context) !== null));
    })
    .use('/v1/*', guard)
    .use('/metrics', guard);
}
