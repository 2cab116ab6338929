import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { kindOf } from '../proxy-core/backends/kinds';
import type { Upstream } from '../proxy-core/backends/upstream';
import type { RelayedTurn } from '../proxy-core/conductor/port';
import { backendFieldsSchema, type ConfigSnapshot } from '../proxy-core/contract/config';
import type { AttemptRecord, LedgerRow } from '../proxy-core/contract/ledger';
import { JsonBody } from '../proxy-core/protocols/json-body';
import { completion } from '../proxy-core/testing/chat-frames';
import { bundled } from './bundled';
import { median, rounded } from './load';

const TURNS = 100;
const USER_MESSAGE_EVERY = 20;
const SESSIONS = [1, 100, 2000];
const ROUNDS = 300;

const fields = backendFieldsSchema.parse({ id: 'box', kind: 'vllm', url: '', harness: 'on' });
const backend = { ...fields, key: null, key_locked: false, model_settings: new Map() };
const parameters = { type: 'object', properties: { command: { type: 'string' } } };
const tools = Array.from({ length: 20 }, (_, at) => ({
  type: 'function',
  function: { name: `tool_${at}`, description: 'Does a thing. '.repeat(70), parameters },
}));
const CLASSES = ['debug', 'plan', 'design_ui', 'drawing', 'three_d'];

/** The backend answers at once with nothing, so that only the conductor is timed. */
function turnOf(
  session: string,
  body: JsonBody,
  classId: string,
  onSent: (body: readonly Buffer[]) => void,
): RelayedTurn {
  return {
    requestId: 'bench',
    user: 'local',
    account: 'local',
    clientKind: 'opencode',
    headers: { 'x-session-id': session },
    target: { backend, kind: kindOf('vllm'), model: 'm', settings: undefined },
    stream: true,
    body: body.parts,
    clientBody: body,
    translated: false,
    origin: 'http://127.0.0.1:8484',
    busy: () => 0,
    left: new AbortController().signal,
    columns: {} as RelayedTurn['columns'],
    write() {},
    ask: async () => ({
      row: { error_type: null, total_ms: 0, attempts: [] } as unknown as LedgerRow,
      text: JSON.stringify(completion({ content: classId })),
    }),
    async send(sent, listener) {
      onSent(sent);
      listener([]);
      return {
        failure: { status: 499, code: 'client_left', message: '' },
        delivered: true,
        attempt: {} as AttemptRecord,
      };
    },
  };
}

/** An agent's 400 KB tool turn, with five notes to replay and five status lines to strip. */
export async function run(): Promise<void> {
  const module = await bundled<typeof import('../proxy-core/conductor/conductor')>(
    './proxy-core/conductor/conductor.ts',
  );
  const folder = mkdtempSync(join(tmpdir(), 'tandem-bench-'));
  const config = {
    snapshot: { backends: [backend], users: [], access: { admin_token: null } } as unknown as ConfigSnapshot,
    subscribe: () => () => {},
  };
  const conductor = new module.TurnConductor({
    folder,
    journal: { record() {} },
    config,
    upstream: {} as Upstream,
    onChange() {},
  });
  let sent: readonly Buffer[] = [];
  const bodyOf = (messages: object[]) =>
    JsonBody.parse(Buffer.from(JSON.stringify({ model: 'm', messages, tools, stream: true })));
  const conduct = (session: string, body: JsonBody, classId = 'debug') =>
    conductor.conduct(
      turnOf(session, body, classId, (upstream) => {
        sent = upstream;
      }),
    );

  try {
    const messages: object[] = [{ role: 'system', content: 'You are a coding agent. '.repeat(400) }];
    for (let at = 0; at < TURNS; at++) {
      const asks = at % USER_MESSAGE_EVERY === 0;
      if (asks) messages.push({ role: 'user', content: `Task ${at}` });
      if (asks) await conduct('main', bodyOf(messages), CLASSES[at / USER_MESSAGE_EVERY]);
      const reasoning_content = `${asks ? '\n› Task: debug, xhigh effort\n\n' : ''}I should read the next file.`;
      const call = {
        id: `call_${at}`,
        type: 'function',
        function: { name: 'tool_1', arguments: `{"command":"cat ${at}.ts"}` },
      };
      messages.push({ role: 'assistant', content: '', reasoning_content, tool_calls: [call] });
      messages.push({
        role: 'tool',
        tool_call_id: call.id,
        content: `  const name = lookUp("key ${at}");\n`.repeat(94),
      });
    }
    const body = bodyOf(messages);

    const rows = [];
    let known = 1;
    for (const sessions of SESSIONS) {
      for (; known < sessions; known++) await conduct(`other ${known}`, bodyOf([{ role: 'user', content: 'Hello' }]));
      const [bare, planned]: [number[], number[]] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        const start = performance.now();
        Buffer.from(JSON.stringify(JSON.parse(body.bytes.toString())));
        const middle = performance.now();
        await conduct('main', body);
        bare.push(middle - start);
        planned.push(performance.now() - middle);
      }
      const text = Buffer.concat(sent).toString();
      const notes = text.split('<runtime-note>').length - 1;
      if (notes !== CLASSES.length || text.includes('›'))
        throw new Error(`The plan replayed ${notes} notes, or left a status line in.`);
      rows.push({
        request: `${Math.round(body.size / 1000)} KB`,
        sessions,
        'parse + stringify, ms': rounded(median(bare)),
        'plan, ms': rounded(median(planned)),
        'ratio (at most 2)': rounded(median(planned) / median(bare)),
      });
    }
    console.table(rows);
  } finally {
    conductor.memory.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
