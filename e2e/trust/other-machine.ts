import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { join } from 'node:path';

export const OUR_ADDRESS = '192.0.2.1';
export const THEIR_ADDRESS = '192.0.2.2';

const CABLE = 'cable0';
/** Runs over there. For each port that it is told, it joins a socket file to that port of ours. */
const FORWARDER = `
  const { connect, createServer } = require('node:net');
  const [folder, host] = process.argv.slice(1);
  process.on('message', (port) =>
    createServer((near) => {
      const far = connect(port, host);
      near.pipe(far).pipe(near);
      for (const end of [near, far]) end.on('error', () => {}).on('close', () => [near.end(), far.end()]);
    }).listen(folder + '/' + port, () => process.send('listening')));
  process.send('ready');`;

/** True under `e2e/isolated`. Anywhere else, a cable and a default route would disturb a real network. */
export const isIsolated = (): boolean =>
  process.platform === 'linux' && Object.keys(networkInterfaces()).join() === 'lo';

/** A second network namespace, joined to ours by a cable. It is our way to everywhere, and forwards nothing. */
export class OtherMachine {
  private readonly folder = mkdtempSync(join(tmpdir(), 'tandem-machine-'));
  private readonly process = spawn('unshare', ['--net', process.execPath, '-e', FORWARDER, this.folder, OUR_ADDRESS], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });

  static async start(): Promise<OtherMachine> {
    if (!isIsolated()) throw new Error('Run this under e2e/isolated.');
    const machine = new OtherMachine();
    await once(machine.process, 'message');
    const pid = String(machine.process.pid);
    // IPv6 greets its neighbours unasked, which would count as traffic.
    writeFileSync('/proc/sys/net/ipv6/conf/default/disable_ipv6', '1');
    const here = [
      `link add name ${CABLE} type veth peer name ${CABLE} netns ${pid}`,
      `address add ${OUR_ADDRESS}/24 dev ${CABLE}`,
      `link set ${CABLE} up`,
      `route add default via ${THEIR_ADDRESS}`,
    ];
    const there = [`address add ${THEIR_ADDRESS}/24 dev ${CABLE}`, `link set ${CABLE} up`];
    execFileSync('ip', ['-batch', '-'], { input: here.join('\n') });
    execFileSync('nsenter', ['--target', pid, '--net', 'ip', '-batch', '-'], { input: there.join('\n') });
    return machine;
  }

  /** A socket file whose connections reach this port of ours from over there. */
  async socketTo(port: number): Promise<string> {
    this.process.send(port);
    await once(this.process, 'message');
    return join(this.folder, String(port));
  }

  /** Packets that we have sent to anywhere but loopback, and those to a closed UDP port there, as a resolver's is. */
  packetsSent(): number {
    const fieldsAfter = (file: string, label: string) =>
      readFileSync(file, 'utf8').split(label).at(-1).trim().split(/\s+/).map(Number);
    return fieldsAfter('/proc/net/dev', `${CABLE}:`)[9] + fieldsAfter('/proc/net/snmp', '\nUdp:')[1];
  }

  async stop(): Promise<void> {
    execFileSync('ip', ['link', 'delete', CABLE]);
    this.process.kill();
    await once(this.process, 'exit');
    rmSync(this.folder, { recursive: true });
  }
}
