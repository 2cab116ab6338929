import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { LedgerRow, Page } from '../contract/ledger';
import type { Keychain, StartFlags } from '../contract/start';
import { type Core, startCore } from '../index';
import type { JsonObject } from '../protocols/json';
import { FakeEngine, type FakeEngineOptions } from './fake-engine';

export interface TestProxyOptions {
  /** The flat fields of a backend's POST. The URL is required, so that no cloud kind gets its real one. */
  backends?: ({ id: string; kind: string; url: string } & JsonObject)[];
  env?: NodeJS.ProcessEnv;
  flags?: StartFlags;
  /** Name one for a ledger on disk. Without, it is kept in memory, and on the test's own thread. */
  dataDir?: string;
  keychain?: Keychain;
}

/** The whole core on a free loopback port and a throwaway data folder, closed when the test ends. */
export class TestProxy {
  constructor(
    readonly core: Core,
    readonly dataDir: string,
  ) {}

  get url(): string {
    return new URL(this.core.status().base_url).origin;
  }

  api = async <Body = JsonObject>(
    method: string,
    path: string,
    json?: unknown,
  ): Promise<{ status: number; body: Body }> => {
    const response = await fetch(this.url + path, { method, body: json === undefined ? null : JSON.stringify(json) });
    const text = await response.text();
    return { status: response.status, body: text ? JSON.parse(text) : null };
  };

  /** A string or a buffer is sent as it is. */
  post = (path: string, json: unknown, init: RequestInit = {}): Promise<Response> => {
    const body = typeof json === 'string' || Buffer.isBuffer(json) ? json : JSON.stringify(json);
    const headers = new Headers(init.headers);
    if (!headers.has('content-type')) headers.set('content-type', 'application/json');
    return fetch(this.url + path, { method: 'POST', body, ...init, headers });
  };

  /** Newest first. */
  rows = async (): Promise<LedgerRow[]> => {
    const page = await this.core.fetch(new Request('http://localhost/v1/usage/requests?limit=500'));
    return ((await page.json()) as Page<LedgerRow>).data;
  };

  close = (): Promise<void> => this.core.close(0);
}

export function tempFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'tandem-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function startEngine(options?: FakeEngineOptions): Promise<FakeEngine> {
  const engine = await FakeEngine.start(options);
  onTestFinished(() => engine.close());
  return engine;
}

export async function startTestProxy(options: TestProxyOptions = {}): Promise<TestProxy> {
  const { backends = [], env = {}, keychain = null, dataDir = tempFolder() } = options;
  const flags = { dataDir, port: 0, usageLedger: options.dataDir ? undefined : 'off', ...options.flags };
  const core = await startCore({ flags, env, keychain, dashboardDir: join(dataDir, 'screens') });
  const proxy = new TestProxy(core, dataDir);
  onTestFinished(proxy.close);

  const save = async (method: string, path: string, json: object): Promise<void> => {
    const response = await core.fetch(new Request(`http://localhost${path}`, { method, body: JSON.stringify(json) }));
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${await response.text()}`);
  };
  // A fallback must name a backend that exists already.
  for (const { fallback: _, ...fields } of backends) await save('POST', '/v1/config/backends', fields);
  for (const { id, fallback } of backends) if (fallback) await save('PATCH', `/v1/config/backends/${id}`, { fallback });
  return proxy;
}
