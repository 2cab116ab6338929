import type { Backend } from '../../contract/config';
import type { Advice, EngineFigures } from '../../contract/figures';
import { asString } from '../../protocols/json';
import type { OwnFigures } from '../kinds/figures';
import { linkTo } from '../link';
import { withoutKey } from '../redact';
import type { Upstream } from '../upstream';
import { type RemoteLane, readLiveBoard } from './live-board';
import { MetricsWindow } from './metrics-window';
import { PageMissing, readJsonPage, readSeriesPage } from './pages';
import { Reading } from './reading';

const METRICS_PACE = { everyMs: 5000, keepMs: 15_000 };
const VERSION_PACE = { everyMs: 600_000, keepMs: Number.POSITIVE_INFINITY };
// A little under a second, so that each poll of the view finds it due.
const BOARD_PACE = { everyMs: 900, keepMs: 3000, backOffMs: [60_000] };
const MAX_VERSION_LENGTH = 40;

/** What one engine says of itself on the pages that its kind names. */
export class EngineWatch {
  readonly metrics: Reading<EngineFigures> | undefined;
  readonly version: Reading<string> | undefined;
  readonly board: Reading<Map<string, RemoteLane>> | undefined;
  private readonly own: OwnFigures;

  constructor(upstream: Upstream, backend: Backend) {
    const link = linkTo(backend);
    this.own = link.kind.figures;
    const { metrics, version, liveBoard } = this.own;
    if (metrics) {
      const window = new MetricsWindow(metrics);
      const scrape = () => readSeriesPage(upstream, link, metrics.route, window.wanted);
      this.metrics = new Reading(async () => window.add(await scrape(), performance.now()), METRICS_PACE);
    }
    if (version) {
      this.version = new Reading(async () => {
        const page = await readJsonPage(upstream, link, version.route);
        return withoutKey(asString(page[version.field]), backend.key).slice(0, MAX_VERSION_LENGTH);
      }, VERSION_PACE);
    }
    if (liveBoard)
      this.board = new Reading(() => readJsonPage(upstream, link, liveBoard).then(readLiveBoard), BOARD_PACE);
  }

  refresh(hasRequests: boolean): Promise<unknown> {
    return Promise.all([this.metrics?.refresh(), this.version?.refresh(), hasRequests && this.board?.refresh()]);
  }

  advice(): Advice[] {
    const advice: Advice[] = [];
    const error = this.metrics?.error;
    if (error instanceof PageMissing) {
      advice.push({ level: 'hint', text: `The engine gives no figures. ${this.own.metrics?.howToEnable}` });
    } else if (error) advice.push({ level: 'hint', text: `Its metrics page could not be read. ${error.message}` });
    if (this.board?.error) {
      const text = `Its live counts could not be read. ${this.board.error.message} With its login on, it gives them only to its own machine.`;
      advice.push({ level: 'hint', text });
    }
    return advice;
  }
}
