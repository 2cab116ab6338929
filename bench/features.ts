import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { messagesRequest, responsesRequest } from '../proxy-core/testing/agent-requests';
import { Contender, firstTokenTimes } from './contest';
import { type Call, callOf, chatCall, median, rounded } from './load';
import { type Served, scratchFolder, startEngine, startOurs } from './processes';

const SESSIONS = {
  small: { turns: 0, tools: 1 },
  '400 KB': { turns: 107, tools: 20 },
  '4 MB': { turns: 1100, tools: 20 },
};
const CHAT_BYTES = { small: 1024, '400 KB': 400 * 1024, '4 MB': 4000 * 1024 };
type Size = keyof typeof SESSIONS;

const chat = (size: Size): Call => chatCall(CHAT_BYTES[size]);
const messages = (size: Size): Call => callOf({ ...messagesRequest(SESSIONS[size]), model: 'b/m' }, '/v1/messages');
const responses = (size: Size): Call => callOf({ ...responsesRequest(SESSIONS[size]), model: 'b/m' }, '/v1/responses');

const CONDUCTED_ELSEWHERE = {
  TANDEM_BACKENDS: 'b,c',
  TANDEM_BACKEND_C_KIND: 'vllm',
  TANDEM_BACKEND_C_URL: 'http://127.0.0.1:9/v1',
  TANDEM_BACKEND_C_ENABLED: 'false',
  TANDEM_BACKEND_C_HARNESS: 'on',
};

function selfSignedCertificate(): string {
  const cwd = scratchFolder();
  const args = 'req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key.pem -out cert.pem -subj /CN=bench';
  execFileSync('openssl', [...args.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1'], { cwd, stdio: 'ignore' });
  return cwd;
}

export function fiftyBackends(engine: Served): NodeJS.ProcessEnv {
  const ids = Array.from({ length: 50 }, (_, index) => `n${index}`);
  const variables = ids.flatMap((id, index) => [
    [`TANDEM_BACKEND_${id.toUpperCase()}_KIND`, 'generic'],
    [`TANDEM_BACKEND_${id.toUpperCase()}_URL`, `${engine.origin}/many/${index}/v1`],
  ]);
  return { TANDEM_BACKENDS: ['b', ...ids].join(), ...Object.fromEntries(variables) };
}

/** The first-token time that each way through the proxy adds, from a small request to ten times an agent's turn. */
export async function run(): Promise<void> {
  const certificates = selfSignedCertificate();
  const engine = await startEngine(certificates);
  const direct = new Contender('direct', engine);
  const tlsPort = await (await fetch(`${engine.origin}/tls`)).text();
  const tls = {
    TANDEM_BACKEND_B_URL: `https://127.0.0.1:${tlsPort}/v1`,
    NODE_EXTRA_CA_CERTS: join(certificates, 'cert.pem'),
  };
  const setups: [NodeJS.ProcessEnv, Record<string, (size: Size) => Call>][] = [
    [{}, { chat, 'Messages, relayed': messages, 'Responses, relayed': responses }],
    [
      { TANDEM_BACKEND_B_PROTOCOLS: 'translate' },
      { 'Messages, translated': messages, 'Responses, translated': responses },
    ],
    [{ TANDEM_BACKEND_B_HARNESS: 'shadow' }, { 'chat, conductor in shadow': chat }],
    [{ TANDEM_BACKEND_B_HARNESS: 'on' }, { 'chat, conductor on': chat, 'Messages, conductor on': messages }],
    [CONDUCTED_ELSEWHERE, { 'Messages, conductor on for another backend': messages }],
    [{ TANDEM_POOL_1: 'all=b/m' }, { 'chat to a pool': (size) => renamed(chat(size), 'all') }],
    [tls, { 'chat over TLS, both ends counted': chat }],
    [fiftyBackends(engine), { 'chat among 50 backends and 5,000 models': (size) => renamed(chat(size), 'm') }],
  ];

  const table: Record<string, Record<string, number>> = {};
  for (const [env, features] of setups) {
    const ours = new Contender('ours', await startOurs(engine, env));
    for (const [feature, callFor] of Object.entries(features)) {
      const row: Record<string, number> = {};
      for (const size of Object.keys(SESSIONS) as Size[]) {
        const times = await firstTokenTimes([direct, ours], callFor(size), size === 'small' ? 32 : 12);
        const [unproxied = 0, proxied = 0] = times.map(median);
        row[`added ms, ${size}`] = rounded(proxied - unproxied);
      }
      table[feature] = row;
    }
    await ours.stop();
  }
  console.table(table);
  await direct.stop();
}

function renamed({ body, path }: Call, model: string): Call {
  return callOf({ ...JSON.parse(body.toString()), model }, path);
}
