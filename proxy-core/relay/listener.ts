import { once } from 'node:events';
import type { RequestListener, Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { boundedServer } from './bounded-server';

export interface Address {
  host: string;
  port: number;
}

const BACKLOG = 4096;

/** Where a client on this machine reaches the port. */
export function originOf({ host, port }: Address): string {
  if (host === '0.0.0.0' || host === '::') return `http://127.0.0.1:${port}`;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** The open port, which can be moved while requests run. */
export class Listener {
  /** Why the wanted address could not be opened. */
  error: string | null = null;
  address: Address;
  private server: Server | undefined;
  /** Servers that no longer listen, and still have requests to finish. */
  private readonly retired = new Set<Server>();

  constructor(
    wanted: Address,
    private readonly handler: RequestListener,
  ) {
    this.address = wanted;
  }

  get listening(): boolean {
    return this.server !== undefined;
  }

  get origin(): string {
    return originOf(this.address);
  }

  /** When the wanted address cannot be opened, the one before it stays open. */
  async moveTo(wanted: Address): Promise<void> {
    const before = this.listening ? this.address : undefined;
    this.stopListening();
    this.error = await this.open(wanted);
    if (this.error && before && !(await this.open(before))) this.error += ` Still listening on ${this.origin}.`;
  }

  stopListening(): void {
    const { server } = this;
    if (!server) return;
    this.server = undefined;
    this.retired.add(server);
    server.keepAliveTimeout = 1;
    server.close(() => this.retired.delete(server));
  }

  dropConnections(): void {
    for (const server of this.retired) server.closeAllConnections();
  }

  private async open({ host, port }: Address): Promise<string | null> {
    this.address = { host, port };
    const server = boundedServer(this.handler);
    try {
      await once(server.listen({ host, port, backlog: BACKLOG }), 'listening');
    } catch (error) {
      return explain(error as NodeJS.ErrnoException, this.address);
    }
    server.on('error', (error) => console.error(`A connection could not be accepted: ${error.message}`));
    this.server = server;
    this.address = { host, port: (server.address() as AddressInfo).port };
    return null;
  }
}

function explain({ code, message }: NodeJS.ErrnoException, { host, port }: Address): string {
  if (code === 'EADDRINUSE')
    return `Port ${port} on ${host} is taken by another program. Stop it or choose another port.`;
  if (code === 'EACCES') return `This user may not open port ${port}. Choose another, above 1023.`;
  if (code === 'EADDRNOTAVAIL' || code === 'ENOTFOUND' || code === 'EAI_AGAIN') {
    return `${host} is not an address of this machine.`;
  }
  return `Could not listen on ${host}:${port}: ${message}`;
}
