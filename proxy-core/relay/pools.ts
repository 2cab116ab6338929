import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { LRUCache } from 'lru-cache';
import type { Fleet } from '../backends/fleet';
import type { Target } from '../backends/target';
import type { Failure } from '../protocols/failure';
import { asObject, type JsonObject } from '../protocols/json';
import type { JsonBody } from '../protocols/json-body';
import { joined } from '../protocols/pieces';
import { statedSession } from '../protocols/session';
import type { Caller } from './gate';
import { forbidden } from './permission';
import type { Sender } from './sender';

const REMEMBERED_CONVERSATIONS = 10_000;
/** A member that failed a request is passed over for this long, and for as long as its health check fails. */
const REST_MS = 10_000;

const nameOf = ({ backend, model }: Target): string => `${backend.id}/${model}`;

/** One request's way through a pool. */
export interface PoolVisit {
  /** Every member, the best first. */
  members: Target[];
  trying(member: Target): void;
  /** Whether the failure was the member's own, so that another may do better. */
  blames(member: Target, failure: Failure): boolean;
}

/** Spreads the requests for a pool's id over its members. */
export class Pools {
  private readonly homes = new LRUCache<string, string>({ max: REMEMBERED_CONVERSATIONS });
  private readonly restingUntil = new Map<string, number>();
  private readonly lastChosen = new Map<string, number>();

  constructor(
    private readonly fleet: Fleet,
    private readonly sender: Sender,
  ) {}

  visit(
    pool: string,
    members: readonly Target[],
    caller: Caller,
    headers: IncomingHttpHeaders,
    body: JsonBody,
  ): PoolVisit {
    const conversation = conversationOf(pool, caller, headers, body);
    const home = conversation && this.homes.get(conversation);
    const ranked = members.map((member) => ({
      member,
      // Each of these counts only between members that are equal in all before it.
      rank: [
        Number(forbidden(caller, member) !== undefined),
        Number(this.isOut(member)),
        Number(nameOf(member) !== home),
        this.sender.loadOf(member.backend.id)(),
        this.lastChosen.get(nameOf(member)) ?? 0,
      ],
    }));
    ranked.sort((a, b) => a.rank.map((value, index) => value - (b.rank[index] ?? 0)).find(Boolean) ?? 0);

    return {
      members: ranked.map(({ member }) => member),
      trying: (member) => {
        this.lastChosen.set(nameOf(member), performance.now());
        if (conversation) this.homes.set(conversation, nameOf(member));
      },
      blames: (member, { status }) => {
        const ownFault = status >= 500 || [401, 403, 404].includes(status);
        if (ownFault) this.restingUntil.set(nameOf(member), performance.now() + REST_MS);
        return ownFault;
      },
    };
  }

  private isOut(member: Target): boolean {
    const resting = performance.now() < (this.restingUntil.get(nameOf(member)) ?? 0);
    return resting || this.fleet.health(member.backend.id).state === 'down';
  }
}

/** The client's own session id or, without one, the history up to its first user message. */
function conversationOf(
  pool: string,
  caller: Caller,
  headers: IncomingHttpHeaders,
  body: JsonBody,
): string | undefined {
  const mark = statedSession(headers, body) ?? body.value('prompt_cache_key') ?? openingOf(body);
  return mark
    ? createHash('sha256')
        .update(JSON.stringify([pool, caller.name, mark]))
        .digest('base64')
    : undefined;
}

function openingOf(body: JsonBody): unknown[] | undefined {
  const opening: JsonObject[] = [];
  for (const item of body.items(body.has('messages') ? 'messages' : 'input')) {
    opening.push(asObject(JSON.parse(joined(item).toString())));
    if (opening.at(-1)?.role === 'user') return wordsOf(opening);
  }
  return undefined;
}

function wordsOf(opening: readonly JsonObject[]): unknown[] | undefined {
  // Only the words count: clients move cache marks, and switch between a string and parts, from turn to turn.
  const words = opening.flatMap(({ content }) =>
    Array.isArray(content) ? content.map((part) => asObject(part).text) : content,
  );
  return words.length > 0 ? words : undefined;
}
