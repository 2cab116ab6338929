/** A process that listens on a port, with its descendants counted in: engines do their work in child processes. */
export interface Listener {
  port: number;
  pid: number;
  name: string;
  memory_bytes: number;
  cpu_seconds: number | null;
}

interface Socket {
  state: string;
  localPort: string;
  pid: number | null;
}

interface Process {
  pid: number;
  parentPid: number;
  name: string;
  /** In KiB. */
  memRss: number;
  cpuTime: number | null;
}

export function listenersOf(sockets: readonly Socket[], processes: readonly Process[]): Listener[] {
  return sockets.flatMap(({ state, localPort, pid }) => {
    const root = state === 'LISTEN' && processes.find((process) => process.pid === pid);
    if (!root) return [];
    const family = new Set([root]);
    for (const member of family) for (const other of processes) if (other.parentPid === member.pid) family.add(other);
    const sum = (figure: (process: Process) => number) => [...family].reduce((all, one) => all + figure(one), 0);
    return {
      port: Number(localPort),
      pid: root.pid,
      name: root.name,
      memory_bytes: sum(({ memRss }) => memRss * 1024),
      cpu_seconds: root.cpuTime === null ? null : sum(({ cpuTime }) => cpuTime ?? 0),
    };
  });
}
