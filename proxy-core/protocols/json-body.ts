import { Refusal } from './failure';
import { isObject } from './json';
import { MAX_DEPTH, type Member, scanMembers } from './json-scan';

/** A JSON object kept as its bytes. Top-level members can be read and replaced; all else stays as it was sent. */
export class JsonBody {
  private constructor(
    readonly bytes: Buffer,
    private readonly members: readonly Member[],
  ) {}

  /** Throws a `Refusal` that says what is wrong. */
  static parse(bytes: Buffer): JsonBody {
    const members = scanMembers(bytes);
    if (!members) throw new Refusal({ status: 400, code: 'invalid_json', message: explain(bytes) });
    return new JsonBody(bytes, members);
  }

  /** A member's JSON text. Of repeated keys the last counts, as in `JSON.parse`. */
  raw(key: string): Buffer | undefined {
    const member = this.members.findLast((candidate) => candidate.key === key);
    return member && this.bytes.subarray(member.start, member.end);
  }

  value(key: string): unknown {
    const raw = this.raw(key);
    return raw && JSON.parse(raw.toString());
  }

  /**
   * Sets members, given as JSON text under lower-case keys. Every spelling of a key is set, because engines written
   * in Go ignore letter case, and a backend must never read another model than the one that was routed.
   */
  splice(changes: Readonly<Record<string, string | Buffer>>): Buffer {
    const parts: Buffer[] = [];
    let copied = 0;
    for (const { key, start, end } of this.members) {
      const name = key.toLowerCase();
      const text = Object.hasOwn(changes, name) ? changes[name] : undefined;
      if (text === undefined) continue;
      parts.push(this.bytes.subarray(copied, start), Buffer.from(text));
      copied = end;
    }

    const last = this.members.at(-1);
    const insertAt = last ? last.end : this.bytes.indexOf('{') + 1;
    parts.push(this.bytes.subarray(copied, insertAt));
    let separator = last ? ',' : '';
    for (const [key, text] of Object.entries(changes)) {
      if (this.members.some((member) => member.key === key)) continue;
      parts.push(Buffer.from(`${separator}${JSON.stringify(key)}:`), Buffer.from(text));
      separator = ',';
    }
    parts.push(this.bytes.subarray(insertAt));
    return Buffer.concat(parts);
  }
}

function explain(bytes: Buffer): string {
  if (bytes.length === 0) return 'The request body is empty; it must be a JSON object.';
  try {
    if (isObject(JSON.parse(bytes.toString()))) return `The request body is nested more than ${MAX_DEPTH} levels deep.`;
    return 'The request body must be a JSON object.';
  } catch (error) {
    // The parser may quote the body, which must not reach the ledger.
    const cause = (error as SyntaxError).message.replace(/, (\.\.\.)?".*/s, '');
    return `The request body is not valid JSON${cause.startsWith('"') ? '' : `: ${cause}`}.`;
  }
}
