import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { Profiler, Runtime } from 'node:inspector';
import { SourceMap } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Contender } from './contest';
import { type Call, chatCall, pacedCall, requestsPerSecond } from './load';
import { type Served, scratchFolder, startEngine, startOurs } from './processes';

const WARM_MS = 4000;
const SAMPLED_MS = 5000;

const BUILD = 'node_modules/.cache/profiled';

const maps = new Map<string, SourceMap>();

function sourceOf({ url, lineNumber, columnNumber }: Runtime.CallFrame): string {
  const file = `${fileURLToPath(url)}.map`;
  if (!existsSync(file)) return url;
  const map = maps.get(url) ?? new SourceMap(JSON.parse(readFileSync(file, 'utf8')));
  maps.set(url, map);
  const entry = map.findEntry(lineNumber, columnNumber);
  return 'originalSource' in entry ? entry.originalSource : '';
}

/** Undefined for a built-in function, whose time belongs to its caller. */
function partOf(frame: Runtime.CallFrame): string | undefined {
  const { url, functionName } = frame;
  if (functionName === '(garbage collector)') return 'Garbage collection';
  if (functionName === '(program)') return "Socket reads and Node's parser";
  if (url === '') return /^write(v|Buffer|\w+String)$/.test(functionName) ? 'Socket writes' : undefined;
  if (url.startsWith('node:')) return "Node's HTTP server and streams";
  const source = url.startsWith('wasm:') ? 'undici' : sourceOf(frame);
  if (source.includes('undici')) return 'undici';
  if (/protocols\/(json-|pieces)/.test(source)) return 'Ours: checking and splicing the body';
  if (/protocols\/|answer-reader|meter\.ts/.test(source)) return 'Ours: reading the answer';
  if (/ledger|telemetry|collect|storage|contract/.test(source)) return 'Ours: the row, its price and the counters';
  return 'Ours: gate, route and attempt';
}

function sharesOf({ nodes, samples = [], timeDeltas = [] }: Profiler.Profile): Record<string, number> {
  const parts = new Map<number, string>();
  for (const { id, callFrame, children = [] } of nodes) {
    const part = partOf(callFrame) ?? parts.get(id) ?? "Node's HTTP server and streams";
    parts.set(id, callFrame.functionName === '(idle)' ? '' : part);
    for (const child of children) parts.set(child, part);
  }
  const busy: string[] = [];
  for (let at = samples.length - 1, micros = 0; at >= 0 && micros < SAMPLED_MS * 1000; at--) {
    micros += timeDeltas[at] ?? 0;
    const part = parts.get(samples[at] ?? 0);
    if (part) busy.push(part);
  }
  const shareOf = (part: string): number =>
    Math.round((busy.filter((each) => each === part).length / busy.length) * 100);
  return Object.fromEntries([...new Set(busy)].sort().map((part) => [part, shareOf(part)]));
}

async function profile(engine: Served, call: Call, clients = 1): Promise<Record<string, number>> {
  const folder = scratchFolder();
  const program = ['--cpu-prof', '--cpu-prof-interval=200', `--cpu-prof-dir=${folder}`, `${BUILD}/main/cli.js`];
  const ours = new Contender('ours', await startOurs(engine, {}, undefined, program));
  await requestsPerSecond(ours.client, chatCall(1024), 16, WARM_MS);
  await requestsPerSecond(ours.client, call, clients, WARM_MS / 4 + SAMPLED_MS);
  await ours.stop();
  // The name's last numbers but one are the thread's, and the relay's is 0.
  const file = readdirSync(folder).find((name) => /\.0\.\d+\.cpuprofile$/.test(name)) ?? '';
  return sharesOf(JSON.parse(readFileSync(join(folder, file), 'utf8')));
}

/** Where the relay's thread spends its busy time, in percent, with one request at a time, and with 64 streams. */
export async function run(): Promise<void> {
  execFileSync('npx', ['electron-vite', 'build', '--mode', 'main', '--sourcemap', '--outDir', BUILD], {
    stdio: 'ignore',
  });
  const engine = await startEngine();
  const ahead = { user: 'paced:1x1' };
  const small = await profile(engine, chatCall(1024, ahead));
  const large = await profile(engine, chatCall(400 * 1024, ahead));
  const frames = await profile(engine, pacedCall(100, 20), 64);
  const rowOf = (part: string) => ({ '1 KB': small[part], '400 KB': large[part], frames: frames[part] });
  console.table(Object.fromEntries(Object.keys(small).map((part) => [part, rowOf(part)])));
  await engine.stop();
}
