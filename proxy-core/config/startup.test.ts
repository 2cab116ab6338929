import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tempFolder } from '../testing/test-proxy';
import { readStartup } from './startup';

const LAPTOP_KEY = 'tdm-0123456789abcdef';
const FILE = `# Two backends
TANDEM_BACKENDS=gpu-1,cloud
TANDEM_BACKEND_GPU_1_KIND=vllm
TANDEM_BACKEND_GPU_1_URL=http://gpu-host:8100/v1
TANDEM_BACKEND_CLOUD_KIND=deepseek     # its URL is known
TANDEM_BACKEND_CLOUD_KEY=sk-a1#b2=
TANDEM_ROUTE_10="a=b*=gpu-1"
TANDEM_ROUTE_9="deepseek-*=cloud"
TANDEM_PRICE_1="cloud/deepseek-flash=0.30,0.006,1.2"
TANDEM_PRICE_1_OFFPEAK=0.15,,0.6,0.2
TANDEM_API_KEYS="laptop:${LAPTOP_KEY}"
`;

function start({ file, env = {}, flags = {} }) {
  const dataDir = tempFolder();
  if (file) writeFileSync(join(dataDir, 'tandem.env'), file);
  return readStartup({ dataDir, ...flags }, env);
}

describe('an env file', () => {
  test.each([
    ['as written', FILE],
    ['with a BOM and CRLF', `\ufeff${FILE.slice(FILE.indexOf('T', 5)).replaceAll('\n', '\r\n')}`],
    ['with export', FILE.replaceAll(/^TANDEM/gm, 'export TANDEM')],
    ['with single quotes', FILE.replaceAll('"', "'")],
    ['with typographic quotes', FILE.replaceAll(/"(.*)"/g, '“$1”')],
    ['with a comment on each line', FILE.replaceAll('\n', '\t# it\'s "fine"\n')],
    ['with spaces', FILE.replaceAll(/^(\w+)=/gm, '  $1 = ').replaceAll(',', ' , ')],
    ['with lower-case names', FILE.replaceAll(/^\w+/gm, (name) => name.toLowerCase())],
    ["with other programs' variables", `${FILE}TZ=UTC\nTEMP_DIR=/tmp\nRANDOM_SEED=1`],
  ])('%s gives the same values', (_, file) => {
    expect(start({ file }).environment).toEqual({
      globals: { backends: ['gpu-1', 'cloud'], api_keys: [{ label: 'laptop', key: LAPTOP_KEY }] },
      backends: new Map([
        ['gpu-1', { kind: 'vllm', url: 'http://gpu-host:8100/v1' }],
        ['cloud', { kind: 'deepseek', key: 'sk-a1#b2=' }],
      ]),
      routes: [
        { variable: 'TANDEM_ROUTE_9', pattern: 'deepseek-*', backend: 'cloud' },
        { variable: 'TANDEM_ROUTE_10', pattern: 'a=b*', backend: 'gpu-1' },
      ],
      prices: [
        {
          variable: 'TANDEM_PRICE_1',
          model: 'cloud/deepseek-flash',
          price: {
            ...{ currency: 'USD', input: 0.3, cached_input: 0.006, cache_write: null, output: 1.2 },
            offpeak: { input: 0.15, cached_input: null, cache_write: 0.2, output: 0.6 },
          },
        },
      ],
      poolMembers: [],
    });
  });

  test.each([
    ['TANDEM_PORT=1\nsk-stray-key', /line 2: expected NAME=value, or a comment that starts with #\.$/],
    ['TANDEM_ADMIN_TOKEN="open', /line 1: the quotes of TANDEM_ADMIN_TOKEN/],
    [Buffer.from('\ufeffTANDEM_PORT=1', 'utf16le'), /Save it as UTF-8/],
    ['TANDME_PORT=1', /TANDME_PORT.*Did you mean TANDEM_PORT\?/],
  ])('%j stops the start', (file, message) => {
    expect(() => start({ file })).toThrow(message);
  });

  test('that is named must exist', () => {
    expect(() => start({ flags: { envFile: join(tempFolder(), 'absent.env') } })).toThrow(/Cannot read.*absent\.env/);
  });
});

test('a flag beats the environment, which beats the file', () => {
  const file = 'TANDEM_PORT=1\nTANDEM_HOST=0.0.0.0\nTANDEM_USAGE_RETENTION_DAYS=3';
  const startup = start({ file, env: { TANDEM_PORT: '2', TANDEM_HOST: '::1' }, flags: { port: 0 } });
  expect(startup.settings).toEqual({ port: 0, host: '::1', retention_days: 3 });
  expect(startup.settingLocks).toEqual({
    port: '--port',
    host: 'TANDEM_HOST',
    retention_days: 'TANDEM_USAGE_RETENTION_DAYS',
  });
});

test('paths follow the data folder, unless they are named or off', () => {
  const dataDir = tempFolder();
  const env = { TANDEM_DATA_DIR: dataDir, TANDEM_CONFIG_DB: '~/elsewhere/dash.db', TANDEM_CONDUCTOR: 'OFF' };
  expect(readStartup({}, env)).toMatchObject({
    dataDir,
    ledgerPath: join(dataDir, 'ledger.db'),
    configPath: join(homedir(), 'elsewhere', 'dash.db'),
    keyFile: join(homedir(), 'elsewhere', 'secrets.key'),
    conductorDir: null,
  });
});

test('hosts and origins are written as requests carry them', () => {
  const env = {
    TANDEM_ALLOWED_HOSTS: 'Dash.Example.com:8484, https://box/',
    TANDEM_ALLOWED_ORIGINS: 'https://Chat.example.com:443/,http://localhost:3000, app://obsidian.md',
  };
  expect(start({ env }).access).toMatchObject({
    allowed_hosts: ['dash.example.com', 'box'],
    allowed_origins: ['https://chat.example.com', 'http://localhost:3000', 'app://obsidian.md'],
  });
});

test.each(['', 'none', 'Off', 'unlimited'])('a cap of %j is no cap', (cap) => {
  const env = { TANDEM_BACKENDS: 'a', TANDEM_BACKEND_A_MAX_INFLIGHT: cap, TANDEM_BACKEND_A_KEY: '' };
  expect(start({ env }).environment.backends.get('a')).toEqual({ max_inflight: null });
});

test('variables of features to come are accepted and listed, and the longer id owns a shared name', () => {
  const env = { TANDEM_BACKENDS: 'a,a-host', TANDEM_BACKEND_A_WRITER: 'auto', TANDEM_BACKEND_A_HOST_URL: 'http://b' };
  const { backends } = start({ env }).environment;
  expect(backends.get('a-host')).toEqual({ url: 'http://b' });
  expect(backends.get('a')).toEqual({ writer: 'auto' });
});

test.each([
  ['PROT', '1', 'Unknown variable. Did you mean TANDEM_PORT?'],
  ['ROUTES_3', 'x=gpu', 'Did you mean TANDEM_ROUTE_3?'],
  ['BACKEND_GPU_ULR', 'x', 'Did you mean TANDEM_BACKEND_GPU_URL?'],
  ['BACKEND_GPU_API_KEY', 'x', 'Did you mean TANDEM_BACKEND_GPU_KEY?'],
  ['BACKEND_GUP_URL', 'x', '"gup" is not in TANDEM_BACKENDS'],
  ['BACKENDS', 'a-b,a_b', 'would share their variables'],
  ['BACKENDS', 'my gpu', 'lower-case letters'],
  ['PORT', '70000', '65535'],
  ['HOST', '0.0.0.0:8484', 'without a port'],
  ['BACKEND_GPU_ENABLED', 'maybe', 'yes or no'],
  ['BACKEND_GPU_MAX_INFLIGHT', '0', '1'],
  ['BACKEND_GPU_TIMEOUT_IDLE', '1,5', 'Expected a number'],
  ['BACKEND_GPU_HARNESS', 'loud', 'shadow'],
  ['BACKEND_GPU_WRITER_RUNS_DAY', 'many', 'Expected a number'],
  ['BACKEND_GPU_KEY', '<your key>', 'placeholder'],
  ['ROUTE_1', 'gpu', 'glob=backend'],
  ['PRICE_1', 'gpu/m=0,30,0,006,1,2', 'input,cached,output'],
  ['PRICE_1', 'gpu/m=-1,0,1', 'Expected'],
  ['PRICE_1', 'gpu/m=,,', 'input and an output'],
  ['PRICE_1', 'm=1,0,1', 'backend/model'],
  ['PRICE_2_OFFPEAK', '1,1,1', 'It needs TANDEM_PRICE_2'],
  ['SECRETS_KEY', 'c2hvcnQ=', 'base64 of 32 bytes'],
  ['ALLOWED_ORIGINS', '*', 'without wildcards'],
  ['DASHBOARD_LOGIN', 'on', 'Set TANDEM_ADMIN_TOKEN'],
  ['API_KEYS', 'laptop:tdm-...', '"laptop" is refused. This is a placeholder'],
  ['API_KEYS', 'laptop:tdm-short', '"laptop" is refused. It needs at least 16'],
  ['API_KEYS', `laptop:${LAPTOP_KEY},ci:${LAPTOP_KEY}`, '"ci" repeats the key of "laptop"'],
  ['API_KEYS', LAPTOP_KEY, 'Entry 1 is not label:key'],
])('TANDEM_%s=%s stops the start and is named', (name, value, reason) => {
  const attempt = () => start({ env: { TANDEM_BACKENDS: 'gpu', [`TANDEM_${name}`]: value } });
  expect(attempt).toThrow(new RegExp(`^TANDEM_${name}: `));
  expect(attempt).toThrow(reason);
  expect(attempt).not.toThrow(LAPTOP_KEY);
});

test('every problem is listed at once', () => {
  expect(() => start({ env: { TANDEM_PORT: 'x', TANDEM_HOTS: 'y' } })).toThrow(/TANDEM_PORT: .*\nTANDEM_HOTS: /);
});
