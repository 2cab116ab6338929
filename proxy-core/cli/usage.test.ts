import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test, vi } from 'vitest';
import { sampleAttempt, sampleRow, seedLedger } from '../testing/sample-rows';
import { startTestProxy, tempFolder } from '../testing/test-proxy';
import { registerUsage } from './usage';

async function usage(dataDir, ...options) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  const program = new Command();
  registerUsage(program);
  try {
    await program.parseAsync(['usage', '--data-dir', dataDir, ...options], { from: 'user' });
    return log.mock.calls[0][0];
  } finally {
    log.mockRestore();
  }
}

test('prints the same totals with and without a running owner', async () => {
  const dataDir = tempFolder();
  const ts_ms = Date.parse('2026-05-01T22:30Z');
  const rates = { input: 2, cached_input: null, cache_write: null, output: 10 };
  const rows = [sampleRow({ ts_ms }), sampleRow({ ts_ms, attempts: [sampleAttempt({ backend: 'cloud', rates })] })];
  seedLedger(join(dataDir, 'ledger.db'), rows);
  const day = ['--from', '2026-05-02', '--to', '2026-05-02', '--tz', 'Europe/Berlin'];

  const text = await usage(dataDir, ...day);
  expect(text).toMatch(/^May 2, 2026 \(Europe\/Berlin\)\n\nCost +\$0.0004 +leaves out 1 unpriced\nRequests +2 /);
  expect(text).toMatch(/^box +1 +0 +100 +20 +unpriced/m);

  const fromFile = JSON.parse(await usage(dataDir, ...day, '--json'));
  const proxy = await startTestProxy({ dataDir });
  expect(JSON.parse(await usage(dataDir, ...day, '--json'))).toEqual(fromFile);
  await expect(usage(dataDir, '--from', 'monday')).rejects.toThrow('--from: Write the date as YYYY-MM-DD.');
  const { body } = await proxy.api('GET', '/v1/usage/totals?from=2026-05-02&to=2026-05-02&tz=Europe/Berlin');
  expect(fromFile).toMatchObject({ ...body, requests: 2, cost_micros: 400 });
});

test('a new data folder has no requests, and gets no file', async () => {
  const dataDir = tempFolder();
  expect(await usage(dataDir)).toContain('No requests.');
  expect(existsSync(join(dataDir, 'ledger.db'))).toBe(false);
});

test('a bad date or file is named', async () => {
  const dataDir = tempFolder();
  await expect(usage(dataDir, '--from', 'monday')).rejects.toThrow('--from: Write the date as YYYY-MM-DD');
  writeFileSync(join(dataDir, 'ledger.db'), 'a shopping list, long enough to pass for the header of a database');
  await expect(usage(dataDir)).rejects.toThrow('ledger.db: file is not a database');
});
