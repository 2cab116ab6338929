import { startOfTomorrow } from 'date-fns/startOfTomorrow';
import type { Topic } from '../proxy-core/contract/live';
import { type Api, getJson } from './connection';
import type { TrayState } from './tray-summary';

type Part = keyof TrayState;

const PATHS: Record<Part, string> = {
  status: '/v1/status',
  config: '/v1/config',
  today: '/v1/usage/totals?range=today',
};
const ALL_PARTS: Part[] = ['status', 'config', 'today'];
const AFFECTED: Partial<Record<Topic, Part[]>> = {
  config: ['config'],
  status: ['status'],
  running: ['status'],
  usage: ['today'],
};

/** Reads what the tray shows when told that it has changed, and at midnight; never on a schedule of its own. */
export class TrayFeed {
  private readonly known: Partial<TrayState> = {};
  private readonly stale = new Set<Part>();
  private reading = false;
  private midnight?: NodeJS.Timeout;

  constructor(
    private readonly api: Api,
    private readonly show: (state: TrayState) => void,
  ) {}

  changed(topic: Topic): void {
    void this.read(AFFECTED[topic] ?? []);
  }

  refresh(): void {
    clearTimeout(this.midnight);
    this.midnight = setTimeout(() => this.refresh(), startOfTomorrow().getTime() - Date.now());
    void this.read(ALL_PARTS);
  }

  /** One round at a time, so that an old answer never replaces a newer one. */
  private async read(parts: Part[]): Promise<void> {
    for (const part of parts) this.stale.add(part);
    if (this.reading) return;
    this.reading = true;
    while (this.stale.size > 0) {
      const round = [...this.stale];
      this.stale.clear();
      // A read fails when the core has gone, and the next core brings a refresh.
      await Promise.allSettled(round.map((part) => this.readPart(part)));
      const { status, config, today } = this.known;
      if (status && config && today) this.show({ status, config, today });
    }
    this.reading = false;
  }

  private async readPart<Name extends Part>(part: Name): Promise<void> {
    this.known[part] = await getJson<TrayState[Name]>(this.api, PATHS[part]);
  }
}
