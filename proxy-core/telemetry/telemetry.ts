import type { ParallelView } from '../contract/parallel';
import type { Board, BoardServices } from './parallel/board';
import type { Traces } from './traces';

export interface TraceSettings {
  otlp_endpoint?: string | undefined;
  otlp_headers?: Record<string, string> | undefined;
}

export interface Telemetry {
  parallel(): Promise<ParallelView>;
  close(): Promise<unknown>;
}

/** The view's code is loaded when it is first opened, and the tracer's only if a collector is named. */
export async function openTelemetry(services: BoardServices, settings: TraceSettings): Promise<Telemetry> {
  let board: Promise<Board> | undefined;
  let traces: Traces | undefined;
  if (settings.otlp_endpoint) {
    const [{ openTraces }, { traceExporter }] = await Promise.all([import('./traces'), import('./trace-exporter')]);
    traces = openTraces(traceExporter(services.upstream, settings.otlp_endpoint, settings.otlp_headers));
    services.observer.listeners.push(traces.record);
  }
  return {
    async parallel() {
      board ??= import('./parallel/board').then(({ Board }) => new Board(services));
      return (await board).view();
    },
    close: async () => Promise.all([(await board)?.close(), traces?.close()]),
  };
}
