import { readdirSync } from 'node:fs';
import { completion, delta } from '../../proxy-core/testing/chat-frames';
import { bearer, expect, test, visitEveryScreen } from './fixtures';

/** Markup, a formula, a path, a header, a terminal command and a metric at once. */
const TEXT = '=1+1<i id=mark>"}/../../mark\r\nx-mark: 1\u001b[2J\\ü\nmark_total 1';

test('ids, labels, errors and output stay text everywhere', async ({ app, page, open, startEngine }) => {
  await app.start({ args: ['--verbose'] });
  const engine = await startEngine({ models: [TEXT] });
  const fields = { id: 'box', kind: 'tandemllm', url: engine.url, label: TEXT, harness: 'on' };
  await app.api('POST', '/v1/config/backends', fields);
  const { key } = await app.api('POST', '/v1/config/users', { label: TEXT, budget: { usd: 1, period: 'day' } });
  const note = `<tandem_memory op="add" scope="user" kind="reference">\ntitle: ../../<i id=mark>\n\n${TEXT}\n</tandem_memory>`;
  const answers = [
    { json: { ...completion({ content: note }), model: TEXT, system_fingerprint: TEXT } },
    { status: 400, json: { error: { message: TEXT, code: TEXT } } },
    {
      steps: [delta({ tool_calls: [{ index: 0, id: TEXT, function: { name: TEXT, arguments: TEXT } }] }, 'tool_calls')],
    },
  ];
  const ids = [];
  for (const answer of answers) {
    engine.script = answer;
    const tools = [{ type: 'function', function: { name: 'ls', parameters: {} } }];
    const turn = {
      model: TEXT,
      stream: 'steps' in answer,
      session_id: TEXT,
      tools,
      messages: [{ role: 'user', content: TEXT }],
    };
    const response = await app.post('/v1/chat/completions', turn, bearer(key));
    await response.text();
    expect(response.headers.has('x-mark')).toBe(false);
    ids.push(response.headers.get('x-tandem-request-id'));
  }
  expect(decodeURIComponent(engine.requests[0].headers['x-tandem-user'])).toBe(TEXT);

  const read = async (path) => (await fetch(app.url + path)).text();
  const outputs = {
    log: app.output,
    metrics: await read('/metrics'),
    report: await app.command('usage', '--by', 'model'),
  };
  for (const [name, output] of Object.entries(outputs)) {
    expect(output, name).toContain('<i id=mark>');
    expect(output, name).not.toMatch(/^(x-mark|mark_total)/m);
  }
  expect(outputs.log + outputs.report + (await app.command('check'))).not.toContain('\u001b');
  const csv = await read('/v1/usage/export?format=csv');
  expect(csv).toContain("'=1+1");
  expect(csv).not.toMatch(/(^|,)"?=/m);
  expect(readdirSync(app.home, { recursive: true }).filter((path) => /[^\w./-]|(^|\/)mark/.test(path))).toEqual([]);

  await open('/usage');
  let shown = 0;
  await visitEveryScreen(page, ['#/backends/box', ...ids.map((id) => `#/requests/${id}`)], async () => {
    expect(await page.locator('#mark').count(), page.url()).toBe(0);
    if ((await page.locator('body').textContent()).includes('<i id=mark>')) shown += 1;
  });
  expect(shown).toBeGreaterThan(6);
});
