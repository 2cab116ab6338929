import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { ThisMachine } from '../../backends/machine/this-machine';
import type { ConfigSource } from '../../contract/config';
import type { Lane, ParallelView } from '../../contract/parallel';
import type { RunningRequests } from '../../relay/running';
import { Card, type CardServices } from './card';
import { finishedLane, Lanes } from './lanes';
import { trafficOf } from './traffic';

export interface BoardServices extends CardServices {
  config: ConfigSource;
  running: RunningRequests;
}

const LINGER_MS = 4000;
const MAX_FINISHED = 256;
/** The view polls every second; after this long without a poll, nobody is watching. */
const WATCHED_MS = 5000;
/** A page that takes longer shows in the next poll. */
const PAGE_PATIENCE_MS = 150;

/** Builds the Parallel view. Everything here is set off by a poll; nothing runs between polls. */
export class Board {
  private readonly here = new ThisMachine();
  private readonly lanes: Lanes;
  private cards = new Map<string, Card>();
  private finished: { lane: Lane; at: number }[] = [];
  private watchedUntil = 0;

  constructor(private readonly services: BoardServices) {
    this.lanes = new Lanes(services.observer.activity);
    services.observer.listeners.push((exchange, row) => {
      const at = performance.now();
      if (at < this.watchedUntil && this.finished.length < MAX_FINISHED) {
        this.finished.push({ lane: finishedLane(exchange, row), at });
      }
    });
  }

  async view(): Promise<ParallelView> {
    const { running, observer } = this.services;
    this.watchedUntil = performance.now() + WATCHED_MS;
    await Promise.race([this.refreshCards(), sleep(PAGE_PATIENCE_MS, undefined, { ref: false })]);

    const now = performance.now();
    this.finished = this.finished.filter(({ at }) => now - at < LINGER_MS);
    const lanes = [...running].map((exchange) => {
      const board = this.cards.get(exchange.target?.backend.id ?? '')?.engine?.board?.value;
      return this.lanes.running(exchange, board?.get(exchange.id), now);
    });
    lanes.push(...this.finished.map(({ lane }) => lane));
    lanes.sort((a, b) => (a.request_id < b.request_id ? -1 : 1));

    const backends = [...this.cards]
      .map(([id, card]) =>
        card.view(
          lanes.filter(({ backend }) => backend === id),
          now,
        ),
      )
      .filter(
        ({ id, health, history }) =>
          health.state !== 'off' || history.some(Boolean) || lanes.some(({ backend }) => backend === id),
      );
    const recents = backends.map(({ id }) => observer.activity.of(id));
    return { at_ms: Date.now(), ...trafficOf(recents, lanes, now), lanes, backends };
  }

  close(): Promise<void> {
    return this.here.close();
  }

  private refreshCards(): Promise<unknown> {
    const { config, running } = this.services;
    this.cards = new Map(
      config.snapshot.backends.map((backend) => {
        const kept = this.cards.get(backend.id);
        return [
          backend.id,
          kept && isDeepStrictEqual(kept.backend, backend) ? kept : new Card(this.services, backend, this.here),
        ];
      }),
    );
    const busy = new Set([...running].map(({ target }) => target?.backend.id));
    return Promise.all([...this.cards].map(([id, card]) => card.refresh(busy.has(id))));
  }
}
