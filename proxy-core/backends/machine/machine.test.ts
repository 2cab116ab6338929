import { hostname, totalmem } from 'node:os';
import { expect, test, vi } from 'vitest';
import { oneBackend } from '../../testing/one-backend';
import { startEngine } from '../../testing/test-proxy';
import { expectCard, parallelView, skippableClock } from '../../testing/watched';
import { isThisMachine } from '../own-address';
import { listenersOf } from './listeners';

const nodePage = (n) => `
node_cpu_seconds_total{cpu="0",mode="idle"} ${500 + 5 * n}
node_cpu_seconds_total{cpu="0",mode="iowait"} ${n}
node_cpu_seconds_total{cpu="1",mode="idle"} ${9 * n}
node_cpu_seconds_total{cpu="1",mode="user"} ${5 * n}
node_memory_MemTotal_bytes 6.4e+10
node_memory_MemAvailable_bytes 4e+10
node_filesystem_avail_bytes{mountpoint="/"} 5e+11
node_filesystem_avail_bytes{mountpoint="/run"} 1000
node_disk_read_bytes_total{device="nvme0n1"} ${1e6 * n}
node_disk_read_bytes_total{device="dm-0"} ${1e6 * n}
node_network_receive_bytes_total{device="eth0"} ${2e6 * n}
node_network_receive_bytes_total{device="lo"} ${9e9 * n}
`;
const DCGM_PAGE = `
DCGM_FI_DEV_GPU_UTIL{gpu="0",modelName="NVIDIA L4"} 50
DCGM_FI_DEV_GPU_UTIL{gpu="1",modelName="NVIDIA L4"} 0
DCGM_FI_DEV_FB_USED{gpu="0",modelName="NVIDIA L4"} 1024
DCGM_FI_DEV_FB_FREE{gpu="0",modelName="NVIDIA L4"} 3072
DCGM_FI_DEV_POWER_USAGE{gpu="0",modelName="NVIDIA L4"} 61.5
`;

test("exporters give another machine's figures, and never get the backend's key", async () => {
  const skip = skippableClock();
  const exporter = await startEngine();
  const node = vi.fn(() => ({ steps: [nodePage(node.mock.calls.length)] }));
  exporter.pages.set('/metrics', node).set('/gpu/metrics', { steps: [DCGM_PAGE] });
  const address = `127.0.0.1:${exporter.port}`;
  const urls = { host_url: ` ${address} `, host_dcgm_url: `http://${address}/gpu/metrics` };
  const { proxy } = await oneBackend({ key: 'sk-engine', host: 'exporter', ...urls });
  expect(node).not.toHaveBeenCalled();

  const gpus = [
    {
      name: 'NVIDIA L4',
      busy: 0.5,
      memory_used_bytes: 2 ** 30,
      memory_total_bytes: 2 ** 32,
      watts: 61.5,
      celsius: null,
    },
    { busy: 0, memory_total_bytes: null },
  ];
  const levels = { source: 'exporter', cores: 2, memory_used_bytes: 2.4e10, disk_free_bytes: 5e11, process: null };
  await expectCard(proxy, { machine: { ...levels, gpus, cpu_busy: null } });
  skip(10_000);
  const { machine } = await expectCard(proxy, { machine: { cpu_busy: expect.closeTo(0.25), sent_per_second: null } });
  expect(machine.received_per_second).toBeLessThanOrEqual(2e5);
  expect(machine.received_per_second / machine.disk_read_per_second).toBeCloseTo(2);
  expect(node.mock.calls.map(([request]) => request.headers.authorization)).toEqual([undefined, undefined]);
});

test('an exporter that is not there is named on the card', async () => {
  const gone = await startEngine();
  const { proxy } = await oneBackend({ kind: 'generic', host: 'exporter', host_url: `127.0.0.1:${gone.port}` });
  await expectCard(proxy, { machine: null, advice: [{ text: expect.stringMatching(/^Its node_exporter .* 404/) }] });
});

test.each([
  [{ host: 'exporter' }, "Give the exporter's URL"],
  [{ host_url: 'http://user:secret@gpu-box' }, 'without a password'],
  [{ host_url: 'file:///etc' }, 'Use a URL such as'],
])('%j is refused', async (fields, message) => {
  const { proxy } = await oneBackend();
  const { status, body } = await proxy.api('PATCH', '/v1/config/backends/b', fields);
  expect([status, body.error]).toMatchObject([422, { field: 'host_url', message: expect.stringContaining(message) }]);
});

test('auto reads this machine for an engine here', async () => {
  const { proxy } = await oneBackend();
  await expectCard(proxy, {
    machine: { source: 'same', memory_total_bytes: totalmem(), disk_free_bytes: expect.any(Number) },
  });
  for (const fields of [{ host: 'off' }, { host: 'auto', kind: 'openai' }]) {
    await proxy.api('PATCH', '/v1/config/backends/b', fields);
    expect((await parallelView(proxy)).backends).toMatchObject([{ machine: null }]);
  }
  await proxy.api('PATCH', '/v1/config/backends/b', { host: 'same' });
  await expectCard(proxy, { machine: { source: 'same' } });
});

test('this machine is known by loopback and by its name', () => {
  const hosts = [
    'localhost',
    '127.0.0.2',
    '[::1]',
    hostname(),
    '127.0.0.1.example.com',
    'gpu-box.invalid',
    '192.0.2.77',
  ];
  expect(hosts.map((host) => isThisMachine(new URL(`http://${host}:1`)))).toEqual([
    true,
    true,
    true,
    true,
    false,
    false,
    false,
  ]);
});

test("an engine's process includes its workers, and their workers", () => {
  const process = (pid, parentPid) => ({ pid, parentPid, name: `p${pid}`, memRss: pid, cpuTime: 1 });
  const sockets = [
    { state: 'LISTEN', localPort: '8000', pid: 10 },
    { state: 'ESTABLISHED', localPort: '5000', pid: 40 },
    { state: 'LISTEN', localPort: '22', pid: null },
  ];
  expect(listenersOf(sockets, [process(30, 20), process(10, 1), process(20, 10), process(40, 1)])).toEqual([
    { port: 8000, pid: 10, name: 'p10', memory_bytes: 60 * 1024, cpu_seconds: 3 },
  ]);
});
