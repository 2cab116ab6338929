// The least that a proxy can do and still route, retry and count: it waits for the whole body, sends the headers that
// ours sends, and parses each frame. It checks nothing, has no timeouts and records nothing.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { Pool } from 'undici';

const backend = new Pool(process.argv[2] ?? '');

const server = createServer({ keepAliveTimeout: 120_000 }, (incoming, outgoing) => {
  /** @type {Buffer[]} */
  const pieces = [];
  incoming.on('data', (piece) => pieces.push(piece));
  incoming.on('end', () => {
    const id = randomUUID();
    const headers = {
      'content-type': 'application/json',
      'user-agent': 'least',
      'accept-encoding': 'identity',
      'x-request-id': id,
    };
    backend.dispatch(
      {
        path: incoming.url ?? '',
        method: 'POST',
        headers,
        body: Buffer.concat(pieces),
        headersTimeout: 0,
        bodyTimeout: 0,
      },
      {
        onRequestStart() {},
        onResponseStart: (_, status) =>
          outgoing.writeHead(status, {
            'x-tandem-request-id': id,
            'x-tandem-backend': 'b',
            'content-type': 'text/event-stream; charset=utf-8',
            'cache-control': 'no-cache',
            'x-accel-buffering': 'no',
          }),
        onResponseData(_, chunk) {
          for (const frame of chunk.toString().split('\n\n'))
            if (frame.startsWith('data: {')) JSON.parse(frame.slice(6));
          outgoing.write(chunk);
        },
        onResponseEnd: () => outgoing.end(),
        onResponseError: () => outgoing.destroy(),
      },
    );
  });
});

server.listen({ host: '127.0.0.1', port: 0 }, () => {
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${address.port}`);
});
