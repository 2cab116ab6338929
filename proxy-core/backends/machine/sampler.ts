// A thread of its own: looking at the machine starts programs, and a start holds its thread for milliseconds.
import { statfs } from 'node:fs/promises';
import { cpus, homedir } from 'node:os';
import { type MessagePort, parentPort } from 'node:worker_threads';
import { fsStats } from 'systeminformation/fs-stats';
import { gpu } from 'systeminformation/gpu';
import { mem } from 'systeminformation/mem';
import { networkConnections } from 'systeminformation/network-connections';
import { networkStats } from 'systeminformation/network-stats';
import { processes } from 'systeminformation/processes';
import type { GpuFigures } from '../../contract/figures';
import { type Listener, listenersOf } from './listeners';
import { type MachineSample, MIB, scaled, VIRTUAL_INTERFACE } from './sample';

export interface Samples {
  machine: MachineSample & { gpus: GpuFigures[] };
  listeners: Listener[];
}

const total = (values: number[]): number | null => (values.length > 0 ? values.reduce((a, b) => a + b) : null);

async function machine(): Promise<Samples['machine']> {
  const times = cpus().map((cpu) => cpu.times);
  const [memory, disks, space, network, gpus] = await Promise.all([
    mem(),
    fsStats(),
    statfs(homedir()).catch(() => undefined),
    networkStats('*'),
    gpu(),
  ]);
  const interfaces = network.filter(({ iface }) => !VIRTUAL_INTERFACE.test(iface));
  return {
    levels: {
      cores: times.length || null,
      memory_total_bytes: memory.total,
      memory_used_bytes: memory.total - memory.available,
      disk_free_bytes: space ? space.bavail * space.bsize : null,
    },
    counters: {
      cpu_busy: total(times.map(({ user, nice, sys, irq }) => user + nice + sys + irq)),
      cpu_all: total(times.flatMap(Object.values)),
      // The library gives zero for disks that it cannot see.
      disk_read: disks?.rx || null,
      disk_written: disks?.wx || null,
      received: total(interfaces.map(({ rx_bytes }) => rx_bytes)),
      sent: total(interfaces.map(({ tx_bytes }) => tx_bytes)),
    },
    gpus: gpus.map((card) => ({
      name: card.name ?? card.model,
      busy: scaled(card.utilizationGpu, 0.01),
      memory_used_bytes: scaled(card.memoryUsed, MIB),
      memory_total_bytes: scaled(card.memoryTotal, MIB),
      celsius: card.temperatureGpu ?? null,
      watts: card.powerDraw ?? null,
    })),
  };
}

async function listeners(): Promise<Listener[]> {
  const [connections, running] = await Promise.all([networkConnections(), processes()]);
  return listenersOf(connections, running.list);
}

parentPort?.on('message', async ({ what, port }: { what: keyof Samples; port: MessagePort }) => {
  port.postMessage(await { machine, listeners }[what]());
});
