import { create } from 'zustand';
import { formatUsd } from '../../proxy-core/contract/format';
import type { LiveEvent } from '../../proxy-core/contract/live';
import { toast } from '../ui/toast';
import { send } from './client';
import { queryClient, refresh } from './queries';

const RECONNECT_MS = 1000;
const DATA_FIELD = 'data:';

export const useConnectionLost = create(() => false);

function handle(event: LiveEvent): void {
  if (event.type === 'changed') return void refresh(event.topic);
  const { label, spent_micros, usd } = event.budget;
  toast.warn(
    `${label} has reached ${event.percent}% of its budget: ${formatUsd(spent_micros)} of ${formatUsd(usd * 1e6)}.`,
  );
}

async function listen(signal: AbortSignal): Promise<void> {
  const { body } = await send('GET', '/v1/events', undefined, signal);
  if (!body) return;
  useConnectionLost.setState(false);
  // Whatever changed before this connection opened was announced to nobody.
  void queryClient.invalidateQueries();
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (unfinished + read.value).split('\n');
    unfinished = lines.pop() ?? '';
    for (const line of lines) if (line.startsWith(DATA_FIELD)) handle(JSON.parse(line.slice(DATA_FIELD.length)));
  }
}

/** Keeps the one event connection open until the returned function is called. */
export function followLiveEvents(): () => void {
  const stop = new AbortController();
  const connect = async (): Promise<void> => {
    // A stream that merely ended is opened again in silence; the connection is lost only when that fails.
    await listen(stop.signal).catch(() => useConnectionLost.setState(!stop.signal.aborted));
    if (!stop.signal.aborted) setTimeout(connect, RECONNECT_MS);
  };
  void connect();
  return () => stop.abort();
}
