import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { isIP, type Socket } from 'node:net';
import { hostname } from 'node:os';
import { sha256 } from '../base/sha256';
import type { AccessPolicy, ConfigSnapshot, User } from '../contract/config';
import { clientIdOf } from '../contract/ledger';
import type { Failure } from '../protocols/failure';

export interface Caller {
  user: User | undefined;
  /** The ledger's `user`: the key's label, `local`, or null for a stranger. */
  name: string | null;
  /** The ledger's `client_id`. */
  clientId: string;
}

export const LOCAL_CALLER: Caller = { user: undefined, name: 'local', clientId: 'anon' };

export const callerOf = (user: User): Caller => ({ user, name: user.label, clientId: clientIdOf(user.key_sha256) });

export interface Place {
  /** A loopback socket with no sign of a proxy in front, while loopback is trusted. */
  local: boolean;
  /** Set for an unknown Host or a foreign Origin: the marks of a web page that should not be here. */
  refusal: Failure | undefined;
}

export interface Admission {
  caller: Caller;
  refusal: Failure | undefined;
  /** The Origin that may read the answer. */
  corsOrigin: string | undefined;
}

/** All that the gate reads of a request's headers. */
type Claims = ReturnType<typeof claimsOf>;

const LOOPBACK_ADDRESS = /^(127\.|::1$|::ffff:127\.)/;
const HOST_AND_PORT = /^(?:\[([^\]]+)\]|([^:]+?)\.?)(?::\d+)?$/;
const MACHINE_NAME = hostname().toLowerCase();
const OWN_NAMES = ['localhost', 'host.docker.internal', MACHINE_NAME, `${MACHINE_NAME}.local`];
/** Anything shorter was never one of our keys, and is a client's placeholder. */
const OUR_KEY = /^tdm-.{12}/;

const claimsOf = (headers: IncomingHttpHeaders) => ({
  host: headers.host,
  origin: headers.origin,
  authorization: headers.authorization,
  apiKey: headers['x-api-key'],
  proxied:
    (headers['x-forwarded-for'] ??
      headers['x-real-ip'] ??
      headers.forwarded ??
      headers['x-forwarded-host'] ??
      headers['x-forwarded-proto'] ??
      headers.via) !== undefined,
});

function sameClaims(one: Claims, other: Claims): boolean {
  let name: keyof Claims;
  for (name in one) if (one[name] !== other[name]) return false;
  return true;
}

function isKnownHost(host: string, access: AccessPolicy): boolean {
  const match = HOST_AND_PORT.exec(host);
  const name = match?.[1] ?? match?.[2] ?? '';
  return OWN_NAMES.includes(name) || isIP(name) !== 0 || access.allowed_hosts.includes(name);
}

const isForeign = (origin: string | undefined, host: string): origin is string =>
  origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`;

export const placeOf = ({ socket, headers }: IncomingMessage, access: AccessPolicy): Place =>
  judgePlace(socket, claimsOf(headers), access);

function judgePlace({ remoteAddress = '' }: Socket, claims: Claims, access: AccessPolicy): Place {
  const host = claims.host?.toLowerCase() ?? '';
  const local = access.trust_loopback && LOOPBACK_ADDRESS.test(remoteAddress) && !claims.proxied;
  if (!isKnownHost(host, access)) {
    const message = `"${host}" is not a known name of this machine. Add it to TANDEM_ALLOWED_HOSTS.`;
    return { local, refusal: { status: 403, code: 'unknown_host', message } };
  }
  if (isForeign(claims.origin, host)) {
    const message = `Pages from ${claims.origin} may reach only the model routes, with a user key or through TANDEM_ALLOWED_ORIGINS.`;
    return { local, refusal: { status: 403, code: 'foreign_origin', message } };
  }
  return { local, refusal: undefined };
}

/** A connection nearly always repeats its last claims, and hashing the key again is most of the gate's cost. */
const lastJudged = new WeakMap<Socket, { claims: Claims; config: ConfigSnapshot; admission: Admission }>();

/** Decides who may use the model routes. */
export function admitCaller({ socket, headers }: IncomingMessage, config: ConfigSnapshot): Admission {
  const claims = claimsOf(headers);
  const last = lastJudged.get(socket);
  if (last?.config === config && sameClaims(last.claims, claims)) return last.admission;
  const admission = judgeCaller(socket, claims, config);
  lastJudged.set(socket, { claims, config, admission });
  return admission;
}

function judgeCaller(socket: Socket, claims: Claims, config: ConfigSnapshot): Admission {
  const place = judgePlace(socket, claims, config.access);
  const { origin } = claims;
  const { key, hash, user } = credentialOf(claims, config.users);
  if (user?.enabled) return { caller: callerOf(user), refusal: undefined, corsOrigin: origin };

  const originAllowed = origin !== undefined && config.access.allowed_origins.includes(origin);
  const corsOrigin = originAllowed ? origin : undefined;
  let refusal = originAllowed ? undefined : place.refusal;
  if (user || OUR_KEY.test(key)) {
    refusal ??= { status: 401, code: 'invalid_api_key', message: 'This user key is disabled, deleted or mistyped.' };
  } else if (!place.local && (config.users.length > 0 || !config.access.trust_loopback)) {
    refusal ??= keyNeeded('This server needs a user key');
  }
  const name = user?.label ?? (place.local && !refusal ? 'local' : null);
  // The ledger keeps sums for each client id for ever, so one who is turned away must not be able to invent ids.
  const clientId = clientIdOf(refusal && !user ? '' : hash);
  return { caller: { user: undefined, name, clientId }, refusal, corsOrigin };
}

export function keyNeeded(reason: string): Failure {
  const message = `${reason}. Make one under Users and send it as "Authorization: Bearer tdm-…".`;
  return { status: 401, code: 'missing_api_key', message };
}

interface Credential {
  key: string;
  hash: string;
  user: User | undefined;
}

/** Anthropic's clients may send both headers, one of them holding a placeholder. */
function credentialOf({ authorization, apiKey }: Claims, users: readonly User[]): Credential {
  const bearer = lookUp(authorization?.replace(/^bearer\s+/i, '') ?? '', users);
  if (bearer.user || typeof apiKey !== 'string') return bearer;
  const other = lookUp(apiKey, users);
  return other.user || !bearer.key || OUR_KEY.test(other.key) ? other : bearer;
}

// Only hashes are compared, so the time taken says nothing about a key.
function lookUp(key: string, users: readonly User[]): Credential {
  const hash = key && sha256(key);
  return { key, hash, user: hash ? users.find((user) => user.key_sha256 === hash) : undefined };
}
