import { LiveEvents } from './admin/live-events';
import type { Services } from './admin/services';
import { Fleet } from './backends/fleet';
import { ModelCache } from './backends/model-cache';
import type { Target } from './backends/target';
import { Upstream } from './backends/upstream';
import { Collector } from './collect/collector';
import { TurnConductor } from './conductor/conductor';
import type { Startup } from './config/startup';
import type { LedgerRow, LedgerSink } from './contract/ledger';
import { listPriceOf, type PriceList } from './contract/price';
import type { Keychain, OnClose } from './contract/start';
import { journalSink } from './ledger/journal-sink';
import { openStores } from './recovery/stores';
import { Budgets } from './relay/budgets';
import { Pools } from './relay/pools';
import { Relay } from './relay/relay';
import { Router } from './relay/router';
import { RunningRequests } from './relay/running';
import { Sender } from './relay/sender';
import { Observer } from './telemetry/observer';
import { openTelemetry } from './telemetry/telemetry';

/** Opens the stores and builds the pipeline on them. */
export async function openServices(
  startup: Startup,
  keychain: Keychain | null,
  onClose: OnClose,
): Promise<Omit<Services, 'status'>> {
  const { dataDir } = startup;
  const events = new LiveEvents();

  const stores = await openStores({
    startup,
    keychain,
    prunes: true,
    onClose,
    changed: (topic) => events.changed(topic),
    onLedgerRestored: () => budgets.reload(),
  });
  const { config, ledger } = stores;

  const upstream = new Upstream(startup.network);
  onClose(() => upstream.close());
  const fleet = new Fleet(config, upstream, new ModelCache(dataDir), () => events.changed('config'));
  onClose(() => fleet.close());

  const router = new Router(config, fleet);
  const listPrice = lazyListPrices();
  const budgets = new Budgets({ config, ledger, router, listPrice, announce: (event) => events.publish(event) });
  if (budgets.statuses().length > 0) await budgets.loaded();

  const journal = journalSink(ledger, () => events.changed('journal'));
  const conductor = new TurnConductor({
    folder: startup.conductorDir,
    journal,
    config,
    upstream,
    onChange: () => events.changed('conductor'),
  });
  onClose(() => conductor.memory.close());
  const running = new RunningRequests(() => events.changed('running'));
  const collector = new Collector({ config, upstream, ledger, budgets, onRevised: () => events.changed('usage') });
  onClose(() => collector.close());
  const sender = new Sender(upstream, fleet, budgets, collector);
  const observer = new Observer(fleet, router);
  const telemetry = await openTelemetry(
    { config, upstream, fleet, running, observer, collector },
    startup.environment.globals,
  );
  onClose(() => telemetry.close());
  const relay = new Relay({
    clock: upstream.clock,
    reports: collector,
    observer,
    router,
    sender,
    pools: new Pools(fleet, sender),
    running,
    conductor: conductor.enabled ? conductor : null,
    ledger: startup.verbose ? logging(ledger) : ledger,
  });
  return {
    ...stores,
    dataDir,
    collector,
    observer,
    telemetry,
    fleet,
    conductor,
    relay,
    router,
    running,
    budgets,
    events,
  };
}

function lazyListPrices() {
  let list: PriceList | undefined;
  setImmediate(async () => {
    list = (await import('../resources/prices.json')).default as PriceList;
  });
  return ({ kind, model }: Target) => (list && listPriceOf(list, kind.id, model)) ?? undefined;
}

function logging(ledger: LedgerSink): LedgerSink {
  return {
    spendSince: (since, until) => ledger.spendSince(since, until),
    record(row: LedgerRow) {
      const { request_id, endpoint, model, backend, status, error_type, prompt_tokens, completion_tokens, total_ms } =
        row;
      console.log(
        JSON.stringify({
          request_id,
          endpoint,
          model,
          backend,
          status,
          error_type,
          prompt_tokens,
          completion_tokens,
          total_ms,
        }),
      );
      ledger.record(row);
    },
  };
}
