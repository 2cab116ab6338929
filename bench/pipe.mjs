// The yardstick: a proxy that does nothing but move bytes.
import { Agent, createServer, request } from 'node:http';

const { hostname, port } = new URL(process.argv[2] ?? '');
const agent = new Agent({ keepAlive: true });

const server = createServer({ keepAliveTimeout: 120_000 }, (incoming, outgoing) => {
  const { url: path, method, headers } = incoming;
  const upstream = request({ hostname, port, path, method, headers, agent }, (answer) => {
    answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers));
  });
  incoming.pipe(upstream.on('error', () => outgoing.destroy()));
});

server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }, () => {
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${address.port}`);
});
