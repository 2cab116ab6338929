import { type Link, pathOf } from './link';
import { type NetworkFailure, timedOut } from './network-failure';
import type { Upstream } from './upstream';

export type PageResult = { status: number; location: string | undefined; text: string } | { failure: NetworkFailure };

/** GETs one of a backend's own pages, or POSTs `json` to it, bounded in size and in total time. Never rejects. */
export function readPage(
  upstream: Upstream,
  link: Link,
  route: string,
  seconds: number,
  post?: { json: unknown; signal: AbortSignal },
  mebibytes = 16,
): Promise<PageResult> {
  return new Promise((resolve) => {
    const { origin } = link;
    const body = post && [Buffer.from(JSON.stringify(post.json))];
    const headers = post ? link.postHeaders : link.headers;
    const chunks: Buffer[] = [];
    let size = 0;
    let head = { status: 0, location: undefined as string | undefined };

    const finish = (result: PageResult): void => {
      clearTimeout(deadline);
      post?.signal.removeEventListener('abort', giveUp);
      call.close();
      resolve(result);
    };
    const giveUp = (): void => finish({ failure: timedOut(origin, 'first_byte', seconds) });
    const deadline = setTimeout(giveUp, seconds * 1000);
    post?.signal.addEventListener('abort', giveUp);
    const call = upstream.call(
      { origin, path: pathOf(link.base, route), method: post ? 'POST' : 'GET', headers, body, timeouts: link.timeouts },
      {
        head(status, { location }) {
          head = { status, location };
        },
        data(chunk) {
          chunks.push(chunk);
          size += chunk.length;
          if (size <= mebibytes * 1024 * 1024) return;
          const message = `${origin} sent a page of more than ${mebibytes} MiB.`;
          finish({ failure: { status: 502, code: 'answer_too_large', message, problem: 'other' } });
        },
        end: (failure) => finish(failure ? { failure } : { ...head, text: Buffer.concat(chunks).toString() }),
      },
    );
  });
}
