import { randomUUID } from 'node:crypto';
import type { JsonBody } from '../json-body';

const MARK = `~${randomUUID()}~`;
/** Where the two APIs put base64. Translation only moves these values, and never looks inside. */
const ATTACHMENT_KEYS = ['data', 'image_url', 'file_data', 'url'];

/** Keeps images and files out of the parser, which would copy 20 MB five times while other streams wait. */
export class Blobs {
  private readonly contents: Buffer[][] = [];

  get count(): number {
    return this.contents.length;
  }

  /** The body's text, with a short mark for each attachment in its history. */
  takeFrom(body: JsonBody, historyField: string): string {
    return body.abridged(historyField, ATTACHMENT_KEYS, (content) => MARK + (this.contents.push(content) - 1) + MARK);
  }

  /** A blob holds nothing that JSON escapes, so its bytes are right wherever its mark has ended up. */
  putInto(json: string): Buffer[] {
    if (this.contents.length === 0) return [Buffer.from(json)];
    return json
      .split(MARK)
      .flatMap((text, index) => (index % 2 ? (this.contents[Number(text)] ?? []) : Buffer.from(text)));
  }
}
