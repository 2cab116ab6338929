import { type Member, scanMembers } from './json-scan';

/** Engines written in Go match keys in any letter case, where even `ſ` is an `s`. */
const folded = (key: string): string => (/^[a-z_]*$/.test(key) ? key : key.toUpperCase().toLowerCase());

/** A JSON object kept as its bytes. Top-level members can be read and replaced; all else stays as it was sent. */
export class JsonBody {
  private constructor(
    readonly bytes: Buffer,
    private readonly members: readonly Member[],
  ) {}

  /** Throws a `Refusal` that says what is wrong. */
  static parse(bytes: Buffer): JsonBody {
    return new JsonBody(bytes, scanMembers(bytes));
  }

  /** A member's JSON text. Of repeated keys the last counts, as in `JSON.parse`. */
  raw(key: string): Buffer | undefined {
    const member = this.member(key);
    return member && this.bytes.subarray(member.start, member.end);
  }

  value(key: string): unknown {
    const member = this.member(key);
    return member && JSON.parse(this.bytes.toString('utf8', member.start, member.end));
  }

  /** Of these lower-case keys, the first that is repeated or spelt otherwise, so that parsers disagree on its value. */
  ambiguous(keys: readonly string[]): string | undefined {
    for (const member of this.members) {
      const key = keys.find((wanted) => wanted.length === member.key.length && wanted === folded(member.key));
      if (key && this.members.find((other) => other.key === key) !== member) return key;
    }
    return undefined;
  }

  /**
   * Sets members, given as JSON text under lower-case keys. Every spelling of a key is set, because a backend must
   * never read another model than the one that was routed.
   */
  splice(changes: Readonly<Record<string, string | Buffer>>): Buffer {
    return Buffer.concat(this.splicedParts(changes));
  }

  /** As `splice`, without copying what stays. */
  splicedParts(changes: Readonly<Record<string, string | Buffer>>): Buffer[] {
    const parts: Buffer[] = [];
    let copied = 0;
    for (const { key, start, end } of this.members) {
      const name = folded(key);
      const text = Object.hasOwn(changes, name) ? changes[name] : undefined;
      if (text === undefined) continue;
      parts.push(this.bytes.subarray(copied, start), Buffer.from(text));
      copied = end;
    }

    const last = this.members.at(-1);
    const insertAt = last ? last.end : this.bytes.indexOf('{') + 1;
    parts.push(this.bytes.subarray(copied, insertAt));
    let separator = last ? ',' : '';
    for (const key in changes) {
      const text = changes[key];
      if (text === undefined || this.member(key)) continue;
      parts.push(Buffer.from(`${separator}${JSON.stringify(key)}:`), Buffer.from(text));
      separator = ',';
    }
    parts.push(this.bytes.subarray(insertAt));
    return parts;
  }

  private member(key: string): Member | undefined {
    return this.members.findLast((candidate) => candidate.key === key);
  }
}
