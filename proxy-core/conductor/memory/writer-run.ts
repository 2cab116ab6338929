import type { Target } from '../../backends/target';
import { costMicros, ratesOf } from '../../contract/cost';
import { NO_COUNTS } from '../../contract/counts';
import { formatTokens, formatUsd, plural } from '../../contract/format';
import type { LedgerRow } from '../../contract/ledger';
import type { Mode } from '../../contract/switches';
import { ChatDecoder } from '../../protocols/chat/decode';
import { parseObject } from '../../protocols/json';
import { extraRequestOf } from '../extra-request';
import { BlockScanner } from './block-scanner';
import { placeOf } from './place';
import { comesFromUser } from './provenance';
import { Recall } from './recall';
import { type MemoryRow, Scribe } from './scribe';
import { writerTask } from './wording';
import type { WriterDays } from './writer-days';
import { type Conversation, WRITER_OUTPUT_TOKENS, writerRequest } from './writer-request';

/** Asks once what is worth keeping, within the day's caps, and journals the run or why there was none. */
export async function runWriter(
  conversation: Conversation,
  target: Target,
  mode: Mode,
  days: WriterDays,
): Promise<'done' | 'interrupted'> {
  const { conducted, shelf } = conversation;
  const { turn, facts } = conducted;
  const journal = (row: MemoryRow) => conducted.journal.add({ kind: 'memory', feature: 'memory', mode, ...row });
  const pass = (trigger: string): 'done' => {
    journal({ rule: 'writer', trigger });
    return 'done';
  };

  const place = placeOf(conducted);
  const recall = await Recall.of(shelf, place);
  const task = writerTask(place, (await recall.index()).text);
  const prepared = writerRequest(target, conversation, task);
  if (!prepared) return pass('The writer did not run: its limit on prompt tokens leaves no room for the conversation.');
  const dearest = dearestMicros(target, prepared.promptTokens);
  if (dearest === null) return pass('The writer did not run: the model has no price, so no daily cap could hold.');
  const cap = capReached(target, days, dearest);
  if (cap) return pass(`The writer did not run: ${cap}.`);
  if (mode === 'shadow') return pass(`The writer would have sent about ${formatTokens(prepared.promptTokens)} tokens.`);

  const settle = days.reserve(target.backend.id, dearest);
  const { row, text } = await turn.ask('harness:writer', prepared.request, undefined, { yields: !target.kind.cloud });
  // A run that may have been charged without reporting its usage stays counted at its dearest.
  settle(row.cost_micros ?? (mayBeCharged(row) ? dearest : 0));

  const { request_id, error_type } = row;
  const fromUser = (wording: string): boolean => comesFromUser(wording, facts.messages);
  const scribe = new Scribe({ shelf, place, author: 'writer', fromUser }, (found) => journal({ ...found, request_id }));
  if (!error_type) new BlockScanner(scribe.take).push(unfenced(textOf(text)), true);
  const interrupted = error_type === 'interrupted';
  const failed = interrupted ? 'gave way to a client’s request' : `failed with ${error_type}`;
  const trigger = `The writer ${error_type ? failed : `read the conversation and wrote ${plural(scribe.accepted, 'note')}`}.`;
  const detail = { extra_request: extraRequestOf(row.attempts[0]) };
  journal({ rule: 'writer', request_id, acted: !error_type, trigger, hidden_text: task, detail });
  return interrupted ? 'interrupted' : 'done';
}

/** With nothing cached and all the output used. Null for a cloud model without a price. */
export function dearestMicros({ kind, settings }: Target, promptTokens: number): number | null {
  const counts = { ...NO_COUNTS, prompt_tokens: promptTokens, completion_tokens: WRITER_OUTPUT_TOKENS };
  return costMicros(counts, ratesOf(settings?.price, false)) ?? (kind.cloud ? null : 0);
}

function capReached({ backend }: Target, days: WriterDays, dearest: number): string | undefined {
  const { runs, micros } = days.of(backend.id);
  const capMicros = backend.writer_usd_day * 1e6;
  if (runs >= backend.writer_runs_day) return `it has had its ${plural(backend.writer_runs_day, 'run')} for today`;
  if (dearest > 0 && micros + dearest > capMicros) return `it could exceed today’s cap of ${formatUsd(capMicros)}`;
  return undefined;
}

const mayBeCharged = ({ attempts }: LedgerRow): boolean =>
  attempts.some(({ outcome, upstream_status }) => outcome !== 'skipped' && (upstream_status ?? 200) < 400);

function textOf(answer: string): string {
  const events = new ChatDecoder().whole(parseObject(answer) ?? {});
  return events.map((event) => (event.type === 'text' ? event.text : '')).join('');
}

/** Asked for blocks alone, a model often puts a code fence around them all. */
const unfenced = (text: string): string => text.replace(/(^|<\/think>)\s*```\w*\n/, '$1').replace(/\n```\s*$/, '');
