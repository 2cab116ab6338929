import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parse as parseToml } from '@decimalturn/toml-patch';
import { parse as parseJson } from 'jsonc-parser';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLIENT_IDS, connectRequestSchema } from '../contract/connect';
import { CLIENTS } from './clients';
import { connect, undo } from './connect';
import { statusOf } from './status';

const ORIGIN = 'http://127.0.0.1:8484';
const CLAUDE = '.claude/settings.json';
const CODEX = '.codex/config.toml';
const OPENCODE = '.config/opencode/opencode.json';
const QWEN = '.qwen/settings.json';

function homeWith(files = {}, variables = () => ({})) {
  const folder = mkdtempSync(join(tmpdir(), 'connect-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = (name) => join(folder, name);
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);

  const users = new Map();
  let made = 0;
  const keys = {
    async create(label) {
      users.set(`u${++made}`, label);
      return { id: `u${made}`, key: `tdm-secret-${made}` };
    },
    exists: async (id) => users.has(id),
    revoke: async (id) => void users.delete(id),
  };
  const site = { env: { HOME: folder, USERPROFILE: folder, ...variables(folder) }, keys };
  const read = (name) => readFileSync(path(name), 'utf8');
  return {
    path,
    read,
    write,
    users,
    edit: (name, from, to) => write(name, read(name).replace(from, to)),
    connect: (id, request = {}, target = {}) =>
      connect(
        CLIENTS[id],
        connectRequestSchema.parse({ model: 'box/coder', ...request }),
        { origin: ORIGIN, key_needed: false, context_length: 32_768, ...target },
        site,
      ),
    undo: (id, request = {}) => undo(CLIENTS[id], { dry_run: false, ...request }, site),
    status: (id) => statusOf(CLIENTS[id], site.env),
  };
}

describe.each(CLIENT_IDS)('%s', (id) => {
  test('gets address, model and context length in an empty home, and undo leaves no file', async () => {
    const home = homeWith();
    const { files } = await home.connect(id);
    const written = files.map(({ path }) => readFileSync(path, 'utf8')).join();
    for (const part of [ORIGIN, 'box/coder', '32768']) expect(written).toContain(part);
    expect(await home.status(id)).toMatchObject({ connection: { model: 'box/coder' }, changed: [], problem: null });

    expect((await home.connect(id)).files).toEqual([]);
    await home.undo(id);
    expect(files.filter(({ path }) => existsSync(path))).toEqual([]);
    expect((await home.status(id)).connection).toBeNull();
  });

  test('a dry run shows the change, and makes neither a file nor a key', async () => {
    const home = homeWith();
    const shown = await home.connect(id, { dry_run: true, own_key: true });
    expect(readdirSync(home.path('.'))).toEqual([]);
    expect(home.users.size).toBe(0);
    expect(await home.connect(id, { own_key: true, fingerprint: shown.fingerprint })).toEqual(shown);
  });
});

const USERS_FILES = [
  [
    'opencode',
    OPENCODE,
    '// mine\n{\n  "model": "other/big", // the usual one\n  "enabled_providers": ["other"],\n  "provider": {\n    "other": { "options": {} } // last\n  },\n  "seed": 9007199254740993\n}\n',
  ],
  [
    'claude-code',
    CLAUDE,
    '{\n  "env": {\n    "ANTHROPIC_MODEL": "big",\n    "EDITOR": "vi"\n  },\n  "note": "caf\\u00e9 ☕"\n}\n',
  ],
  [
    'qwen-code',
    QWEN,
    '{\n  "modelProviders": {\n    "openai": [\n      { "id": "box/coder", "envKey": "MINE" }\n    ]\n  },\n  "env": {}\n}\n',
  ],
  [
    'pi',
    '.pi/agent/models.json',
    '{\n  "providers": {\n    /* local */\n    "ollama": {"models": [{"id": "a"}]},\n  },\n}\n',
  ],
  [
    'codex',
    CODEX,
    '# mine\nmodel = \'big\'  # the usual one\nseed = 9007199254740993\n\n[mcp_servers.docs]\ncommand = "docs"\n',
  ],
  ['codex', CODEX, '# about this server\n[mcp_servers.docs]\ncommand = "docs"\n# the end\n'],
  ['codex', CODEX, '[model_providers.other]\nname = "Other"\n\n[projects."/a b"]\ntrust_level = "trusted"\n'],
  ['codex', CODEX, '# only a comment\n'],
];
const SAVED_AS = {
  plain: (text) => text,
  'BOM and CRLF': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  'tabs and no last newline': (text) => text.replace(/^ +/gm, (indent) => '\t'.repeat(indent.length / 2)).trimEnd(),
};

describe.each(Object.entries(SAVED_AS))('a file saved with %s', (_, saved) => {
  test.each(USERS_FILES)('keeps its comments for %s, and comes back byte for byte (%#)', async (id, name, text) => {
    const original = saved(text);
    const home = homeWith({ [name]: original });
    const { files } = await home.connect(id);
    expect(readFileSync(files[0].backup, 'utf8')).toBe(original);
    await home.connect(id, { model: 'box/other' }, { context_length: null });

    const patched = home.read(name);
    for (const kept of original.match(/^\uFEFF|(\/\/|#|\/\*) .*|9007199254740993/g) ?? [])
      expect(patched).toContain(kept);
    expect(patched).toContain('box/other');
    expect(patched).not.toContain('32768');
    expect(patched).not.toMatch(original.includes('\r') ? /[^\r]\n/ : /\r/);

    await home.undo(id);
    expect(home.read(name)).toBe(original);
  });
});

test('mixed line endings and stray spaces in TOML stay as they are', async () => {
  const original = 'a = 1  \r\n   \n[b]\t\nc = 2\r\nd = 3\n';
  const home = homeWith({ [CODEX]: original });
  await home.connect('codex');
  await home.undo('codex');
  expect(home.read(CODEX)).toBe(original);
});

describe('undo', () => {
  test('leaves what the user has changed or added since', async () => {
    const home = homeWith({ [CLAUDE]: '{"env": {"ANTHROPIC_BASE_URL": "https://old.test"}}' });
    await home.connect('claude-code');
    home.edit(CLAUDE, '"ANTHROPIC_MODEL": "box/coder"', '"ANTHROPIC_MODEL": "mine", "NEW": "1"');
    expect((await home.status('claude-code')).changed).toEqual(['env.ANTHROPIC_MODEL']);

    const { notes } = await home.undo('claude-code');
    expect(JSON.parse(home.read(CLAUDE)).env).toEqual({
      ANTHROPIC_BASE_URL: 'https://old.test',
      ANTHROPIC_MODEL: 'mine',
      NEW: '1',
    });
    expect(notes).toEqual([expect.stringContaining('env.ANTHROPIC_MODEL')]);
  });

  test('never leaves half a provider', async () => {
    const home = homeWith();
    await home.connect('codex');
    home.edit(CODEX, 'wire_api', 'request_max_retries = 1\nwire_api');
    await home.connect('codex', { model: 'box/other' });
    const { model_providers } = parseToml(home.read(CODEX));
    expect(model_providers.tandem.request_max_retries).toBe(1);

    await home.undo('codex');
    expect(parseToml(home.read(CODEX))).toEqual({ model_providers });
  });

  test('finds our entry in a list that the agent has reordered and rewritten', async () => {
    const home = homeWith();
    await home.connect('qwen-code');
    const settings = JSON.parse(home.read(QWEN));
    settings.modelProviders.openai = [{ id: 'a' }, ...settings.modelProviders.openai, { id: 'b' }];
    home.write(QWEN, JSON.stringify(settings));

    expect((await home.connect('qwen-code')).files).toEqual([]);
    await home.undo('qwen-code');
    expect(JSON.parse(home.read(QWEN))).toEqual({ modelProviders: { openai: [{ id: 'a' }, { id: 'b' }] } });
  });

  test('keeps a file of ours that has gained a comment, and does not bring back a deleted one', async () => {
    const home = homeWith();
    await home.connect('pi');
    home.edit('.pi/agent/models.json', '{', '// mine\n{');
    rmSync(home.path('.pi/agent/settings.json'));
    await home.undo('pi');
    expect(home.read('.pi/agent/models.json')).toBe('// mine\n{}\n');
    expect(existsSync(home.path('.pi/agent/settings.json'))).toBe(false);
  });
});

test.each([
  ['claude-code', CLAUDE, '{\n  "env": {\n    "A": "1"\n    "B": "2"\n  }\n}', 'comma expected on line 4'],
  ['claude-code', CLAUDE, '[]', 'does not hold a JSON object'],
  ['claude-code', CLAUDE, '{"env": "A=1"}', 'env is not a table'],
  ['claude-code', CLAUDE, Buffer.from('\uFEFF{}', 'utf16le'), 'utf-8'],
  ['qwen-code', QWEN, '{"modelProviders": {"openai": {}}}', 'modelProviders.openai is not a list'],
  ['codex', CODEX, 'a = 1\nmodel = "sk-secret\n', 'not valid TOML (line 2'],
  ['pi', '.pi/agent/settings.json', '{', 'not valid JSON'],
])('%s: a file that cannot be patched is left alone, with the reason (%#)', async (id, name, content, reason) => {
  const home = homeWith({ [name]: content });
  const { message } = await home.connect(id, { own_key: true }).catch((error) => error);
  expect(message).toContain(`${home.path(name)} was left alone`);
  expect(message).toContain(reason);
  expect(message).not.toContain('sk-secret');
  expect(readFileSync(home.path(name))).toEqual(Buffer.from(content));
  expect(readdirSync(dirname(home.path(name)))).toHaveLength(1);
  expect(home.users.size).toBe(0);
});

test('a file that changed after the preview is not written', async () => {
  const home = homeWith({ [CLAUDE]: '{}' });
  const { fingerprint } = await home.connect('claude-code', { dry_run: true });
  home.write(CLAUDE, '{"a": 1}');
  await expect(home.connect('claude-code', { fingerprint })).rejects.toThrow('has changed since');
  expect(home.read(CLAUDE)).toBe('{"a": 1}');
});

test.skipIf(process.platform === 'win32')('a link stays a link and a mode stays, until a key goes in', async () => {
  const home = homeWith({ 'dotfiles/codex.toml': 'a = 1\n', '.codex/other': '' });
  chmodSync(home.path('dotfiles/codex.toml'), 0o664);
  symlinkSync('../dotfiles/codex.toml', home.path(CODEX));
  const modeOf = (path) => statSync(path).mode & 0o777;

  await home.connect('codex');
  expect(lstatSync(home.path(CODEX)).isSymbolicLink()).toBe(true);
  expect(home.read('dotfiles/codex.toml')).toContain(ORIGIN);
  expect(modeOf(home.path(CODEX))).toBe(0o664);

  const { files } = await home.connect('codex', {}, { key_needed: true });
  expect([home.path(CODEX), files[0].backup].map(modeOf)).toEqual([0o600, 0o600]);
});

test('a key is made once, made again when revoked, never shown, and revoked by undo', async () => {
  const theirs = '{"env": {"ANTHROPIC_AUTH_TOKEN": "sk-theirs", "DB": "postgres://app:hunter2@db"}}';
  const home = homeWith({ [CLAUDE]: theirs });
  const changes = [await home.connect('claude-code', {}, { key_needed: true })];
  changes.push(await home.connect('claude-code', { model: 'box/other' }));
  expect(home.read(CLAUDE)).toContain('tdm-secret-1');

  home.users.clear();
  changes.push(await home.connect('claude-code', {}, { key_needed: true }));
  expect(home.read(CLAUDE)).toContain('tdm-secret-2');
  expect([...home.users.values()]).toEqual(['Claude Code']);

  changes.push(await home.undo('claude-code'));
  expect(home.users.size).toBe(0);
  expect(home.read(CLAUDE)).toBe(theirs);
  expect(JSON.stringify(changes)).not.toMatch(/tdm-secret|sk-theirs|hunter2/);
});

test.each([
  ['opencode', 'XDG_CONFIG_HOME', 'there/opencode/opencode.json'],
  ['opencode', 'OPENCODE_CONFIG_DIR', 'there/opencode.json'],
  ['codex', 'CODEX_HOME', 'there/config.toml'],
  ['claude-code', 'CLAUDE_CONFIG_DIR', 'there/settings.json'],
  ['qwen-code', 'QWEN_HOME', 'there/settings.json'],
  ['pi', 'PI_CODING_AGENT_DIR', 'there/models.json'],
])('%s follows %s', async (id, variable, name) => {
  const home = homeWith({}, () => ({ [variable]: '~/there' }));
  await home.connect(id);
  expect(home.read(name)).toContain(ORIGIN);
});

test('opencode moves to a .jsonc that has appeared, since that one wins', async () => {
  const home = homeWith();
  await home.connect('opencode');
  home.write(`${OPENCODE}c`, '{}');
  await home.connect('opencode');
  expect(home.read(`${OPENCODE}c`)).toContain(ORIGIN);
  expect(existsSync(home.path(OPENCODE))).toBe(false);
});

test.each(['a "b" \\ \'c\' # d\ne', '__proto__', '模型.gguf:$&'])('the model %j stays text', async (model) => {
  const home = homeWith({ [CODEX]: "model = 'old'\n" });
  await Promise.all([home.connect('codex', { model }), home.connect('opencode', { model })]);
  expect(parseToml(home.read(CODEX)).model).toBe(model);
  expect(Object.keys(JSON.parse(home.read(OPENCODE)).provider.tandem.models)).toEqual([model]);
  expect(parseJson(home.read(OPENCODE)).model).toBe(`tandem/${model}`);
});

test.each([
  ['opencode', '{file:~/notes}'],
  ['qwen-code', 'a-$HOME'],
])('%s is not given the model %s, which it would expand', async (id, model) => {
  await expect(homeWith().connect(id, { model })).rejects.toThrow('as a variable');
});
