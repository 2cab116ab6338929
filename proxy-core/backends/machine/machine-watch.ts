import type { Backend } from '../../contract/config';
import type { Advice, GpuFigures } from '../../contract/figures';
import type { BackendCard } from '../../contract/parallel';
import { readSeriesPage } from '../figures/pages';
import { Reading } from '../figures/reading';
import type { SeriesPage } from '../figures/series';
import { linkTo, portOf } from '../link';
import { isThisMachine } from '../own-address';
import type { Upstream } from '../upstream';
import { DCGM_SERIES, NODE_SERIES, readDcgmExporter, readNodeExporter } from './exporters';
import { type HostFigures, MACHINE_PACE, MachineRates, NO_HOST_FIGURES } from './sample';
import type { ThisMachine } from './this-machine';

/** One backend's view of its machine. */
export interface MachineWatch {
  refresh(): Promise<unknown>;
  figures(): BackendCard['machine'];
  advice(): Advice[];
}

/** Undefined where no machine is read. */
export function watchMachine(backend: Backend, upstream: Upstream, here: ThisMachine): MachineWatch | undefined {
  const { base, kind } = linkTo(backend);
  if (backend.host === 'exporter') return throughExporters(backend, upstream);
  if (backend.host === 'off' || (backend.host === 'auto' && (kind.cloud || !isThisMachine(base)))) return undefined;
  return {
    refresh: () => here.refresh(),
    figures() {
      const figures = here.figures(portOf(base));
      return figures ? { ...figures, source: 'same' } : null;
    },
    advice: () => unreadable('This machine', here.host),
  };
}

function throughExporters(backend: Backend, upstream: Upstream): MachineWatch {
  function exporter<Value>(url: string, wanted: ReadonlySet<string>, read: (page: SeriesPage) => Value) {
    if (!url) return undefined;
    // A link of its own, since the backend's key is not for the exporter.
    const link = linkTo({ kind: backend.kind, url, key: null });
    const route = link.base.pathname === '/' ? 'metrics' : link.base.pathname;
    return new Reading(async () => read(await readSeriesPage(upstream, link, route, wanted)), MACHINE_PACE);
  }
  const rates = new MachineRates();
  const host = exporter<HostFigures>(backend.host_url, NODE_SERIES, (page) =>
    rates.add(readNodeExporter(page), performance.now()),
  );
  const gpus = exporter<GpuFigures[]>(backend.host_dcgm_url, DCGM_SERIES, readDcgmExporter);
  return {
    refresh: () => Promise.all([host?.refresh(), gpus?.refresh()]),
    figures() {
      if (!host?.value && !gpus?.value) return null;
      return { ...(host?.value ?? NO_HOST_FIGURES), gpus: gpus?.value ?? [], process: null, source: 'exporter' };
    },
    advice: () => [...unreadable('Its node_exporter', host), ...unreadable('Its DCGM exporter', gpus)],
  };
}

function unreadable(source: string, reading: Reading<unknown> | undefined): Advice[] {
  return reading?.error ? [{ level: 'hint', text: `${source} could not be read. ${reading.error.message}` }] : [];
}
