import { AggregatorRegistry } from 'prom-client';
import type { Fleet } from '../backends/fleet';
import type { ConfigSource } from '../contract/config';
import type { CoreStatus } from '../contract/live';
import type { RunningRequests } from '../relay/running';
import type { Observer } from './observer';
import type { Histogram, Tally } from './tallies';

export interface MetricsSources {
  config: ConfigSource;
  fleet: Fleet;
  running: RunningRequests;
  observer: Observer;
  status(): CoreStatus;
}

type Labels = Record<string, string | number>;
interface Sample {
  labels: Labels;
  value: number;
  metricName?: string;
}

const sample = (value: number | null, labels: Labels = {}): Sample[] => (value === null ? [] : [{ labels, value }]);

function family(name: string, help: string, values: Sample[], type = name.endsWith('_total') ? 'counter' : 'gauge') {
  return { name, help, type, values, aggregator: 'first' };
}

/** The page of `/metrics`. A figure that nobody measured has no series. */
export async function metricsPage(sources: MetricsSources): Promise<{ type: string; text: string }> {
  const registry = AggregatorRegistry.aggregate([[...traffic(sources.observer.tallies.all), ...state(sources)]]);
  return { type: registry.contentType, text: await registry.metrics() };
}

function traffic(tallies: readonly Tally[]) {
  const counter = (name: string, help: string, read: (tally: Tally) => number | null) =>
    family(
      name,
      help,
      tallies.flatMap((tally) => sample(read(tally), tally.labels)),
    );
  const histogram = (name: string, help: string, read: (tally: Tally) => Histogram) =>
    family(
      name,
      help,
      tallies.flatMap((tally) => bucketSamples(name, read(tally), tally.labels)),
      'histogram',
    );
  const byOutcome = (counts: Record<string, number>, labels: Labels) =>
    Object.entries(counts).flatMap(([outcome, count]) => sample(count, { ...labels, outcome }));
  const requests = tallies.flatMap(({ requests, labels }) =>
    Object.entries(requests).flatMap(([endpoint, counts]) => byOutcome(counts, { ...labels, endpoint })),
  );
  const attempts = tallies.flatMap(({ attempts, labels }) => byOutcome(attempts, labels));

  return [
    family('tandem_requests_total', 'Client requests that have ended.', requests),
    family('tandem_attempts_total', 'Requests to backends, with retries and fallbacks.', attempts),
    counter('tandem_input_tokens_total', 'Prompt tokens, cached ones included.', ({ input }) => input),
    counter('tandem_cached_input_tokens_total', 'Prompt tokens read from a cache.', ({ cached }) => cached),
    counter('tandem_cache_write_tokens_total', 'Prompt tokens written to a cache.', ({ cacheWrite }) => cacheWrite),
    counter('tandem_output_tokens_total', 'Output tokens, reasoning included.', ({ output }) => output),
    counter('tandem_reasoning_tokens_total', 'Reasoning tokens.', ({ reasoning }) => reasoning),
    counter('tandem_cost_usd_total', 'The cost of priced answers.', ({ costMicros }) => costMicros && costMicros / 1e6),
    counter('tandem_unmeasured_answers_total', 'Answers without token counts.', ({ unmeasured }) => unmeasured),
    counter('tandem_unpriced_answers_total', 'Counted answers without a price.', ({ unpriced }) => unpriced),
    histogram('tandem_request_duration_seconds', 'From arrival to the end.', ({ duration }) => duration),
    histogram(
      'tandem_time_to_first_token_seconds',
      'From arrival to the first output.',
      ({ firstToken }) => firstToken,
    ),
    histogram('tandem_time_per_output_token_seconds', 'The mean gap in each stream.', ({ perToken }) => perToken),
    histogram('tandem_proxy_time_seconds', 'What the proxy adds before the first output.', ({ overhead }) => overhead),
  ];
}

function bucketSamples(name: string, { bounds, counts, sum }: Histogram, labels: Labels): Sample[] {
  let total = 0;
  const buckets = counts.map((count, index) => {
    total += count;
    return { metricName: `${name}_bucket`, labels: { ...labels, le: bounds[index] ?? '+Inf' }, value: total };
  });
  if (total === 0) return [];
  return [
    ...buckets,
    { metricName: `${name}_sum`, labels, value: sum },
    { metricName: `${name}_count`, labels, value: total },
  ];
}

function state({ config, fleet, running, observer, status }: MetricsSources) {
  const { version, dropped_rows } = status();
  const requests = running.list();
  const { user, system } = process.cpuUsage();
  const perBackend = (read: (id: string) => number | null) =>
    config.snapshot.backends.flatMap(({ id }) => sample(read(id), { backend: id }));
  const up = { up: 1, down: 0, locked: 0, off: null, unknown: null };

  return [
    family(
      'tandem_running_requests',
      'Requests under way.',
      perBackend((id) => requests.filter(({ backend }) => backend === id).length),
    ),
    family(
      'tandem_backend_up',
      'Whether its health check passes.',
      perBackend((id) => up[fleet.health(id).state]),
    ),
    family(
      'tandem_context_overflows_total',
      'Prompts too large for a local context.',
      perBackend((id) => observer.overflows.seen.get(id)?.count ?? 0),
    ),
    family('tandem_ledger_dropped_rows_total', 'Rows that the ledger could not take.', sample(dropped_rows)),
    family('tandem_build_info', 'The running version.', sample(1, { version })),
    family('process_cpu_seconds_total', 'CPU time of all threads.', sample((user + system) / 1e6)),
    family('process_resident_memory_bytes', 'Resident memory.', sample(process.memoryUsage.rss())),
    family('process_start_time_seconds', 'When the counters began.', sample(Math.round(performance.timeOrigin / 1000))),
  ];
}
