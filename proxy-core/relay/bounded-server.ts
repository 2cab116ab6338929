import { createServer, type RequestListener, type Server, type ServerOptions, type ServerResponse } from 'node:http';
import { errorBody } from '../protocols/errors';
import { replyWhole } from './reply';
import { Rush } from './rush';

/** Twice the highest `max_inflight`. */
export const MAX_CONNECTIONS = 8192;
/** So many more are accepted to be told why they are refused. Any further one is closed unanswered. */
const SURPLUS_CONNECTIONS = 512;

const OPTIONS: ServerOptions = {
  // Longer than clients and reverse proxies keep an idle connection, so that they never write to one being closed.
  keepAliveTimeout: 120_000,
  keepAlive: true,
  keepAliveInitialDelay: 30_000,
  // A browser sends the cookies of every program on localhost, which can pass the usual 16 KiB.
  maxHeaderSize: 64 * 1024,
  // These two time only the arrival of a request, never its answer.
  headersTimeout: 30_000,
  requestTimeout: 300_000,
  connectionsCheckingInterval: 5000,
};

const CROWDED = errorBody('chat', {
  status: 503,
  code: 'too_many_connections',
  message: `More than ${MAX_CONNECTIONS} connections are open. Try again when some have closed.`,
});

/** An HTTP server with limits on what clients can make it hold. */
export function boundedServer(handler: RequestListener): Server {
  let connections = 0;
  const rush = new Rush();
  const server = createServer(OPTIONS, (request, response) => {
    const serve = (): void => (connections > MAX_CONNECTIONS ? turnAway(response) : handler(request, response));
    // A pipelined request waits its turn: until then, Node would not tell us that its client has left.
    if (!response.socket) response.once('socket', () => process.nextTick(serve));
    else if (rush.isOn && response.socket.bytesWritten === 0) rush.afterwards(() => response.destroyed || serve());
    else serve();
  });
  server.maxConnections = MAX_CONNECTIONS + SURPLUS_CONNECTIONS;
  return server.on('connection', (socket) => {
    connections += 1;
    rush.accepted();
    socket.once('close', () => {
      connections -= 1;
    });
  });
}

function turnAway(response: ServerResponse): void {
  replyWhole(response, 503, { 'retry-after': '1', connection: 'close' }, CROWDED);
}
