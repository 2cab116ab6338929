import { once } from 'node:events';
import type { AddressInfo, Server, Socket } from 'node:net';
import { test as base, expect } from '../browser/fixtures';
import { OtherMachine } from './other-machine';

export { expect };

interface Fixtures {
  otherMachine: OtherMachine;
  /** Opens a server on a free port for the length of the test, and gives the port. */
  listen(server: Server, host?: string): Promise<number>;
}

// biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
export async function otherMachine({}, use) {
  const machine = await OtherMachine.start();
  await use(machine);
  await machine.stop();
}

export const test = base.extend<Fixtures>({
  otherMachine,

  // biome-ignore lint/correctness/noEmptyPattern: as above
  listen: async ({}, use) => {
    const servers: Server[] = [];
    const sockets: Socket[] = [];
    await use(async (server, host = '127.0.0.1') => {
      servers.push(server.on('connection', (socket) => sockets.push(socket.on('error', () => {}))));
      await once(server.listen(0, host), 'listening');
      return (server.address() as AddressInfo).port;
    });
    for (const server of servers) server.close();
    for (const socket of sockets) socket.destroy();
  },
});

export const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

/** Opens every screen and every tab that a link in the navigation or among its tabs leads to. */
export async function visitEveryScreen(page, more: string[] = [], look = async () => {}): Promise<void> {
  const hashes = new Set(['#/usage', ...more]);
  for (const hash of hashes) {
    await page.evaluate((target) => location.assign(target), hash);
    await expect(page.getByRole('heading', { level: 1, includeHidden: true })).toBeAttached();
    await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
    await look();
    for (const link of await page.locator('nav a').evaluateAll((links) => links.map(({ hash }) => hash)))
      hashes.add(link);
  }
  expect(hashes.size).toBeGreaterThan(12);
}
