// Prints the loop detector's figures for docs/conductor.md. Of its 18 alarms, model-labelled from the text at each,
// b23f46b773bd and 5f32968fc739 are no loops: each repeats one check once. 61e4f93a0a04 is a loop that never recovered,
// though its record says finished. The rest are loops that recovered.
import { THRESHOLDS } from '../proxy-core/conductor/guards/loops/rules';
import { choose, type Detector, detectorWith, firstLoop, type Measured, measure, score } from './loop-figures/sweep';
import { readTraces } from './loop-figures/traces';

const folder = process.argv[2];
if (!folder) {
  console.error('Usage: npm run loop-figures -- FOLDER, where FOLDER holds dev.jsonl.gz');
  process.exit(2);
}

const traces = readTraces(folder).map(measure);
const sources = [...new Set(traces.map(({ source }) => source))];
const alarmsAt = (share: number) => Math.floor(share * traces.filter(({ label }) => label === 'finished').length);

function show(title: string, rows: object[]): void {
  console.log(`\n${title}`);
  console.table(rows);
}

function figures(group: Measured[], detector: Detector) {
  const { caught, alarms, both, ...medians } = score(group, detector);
  const cell = ({ fired, of, share }: typeof caught) => (of ? `${fired}/${of} (${(100 * share).toFixed(2)}%)` : '-');
  return { caught: cell(caught), alarms: cell(alarms), both, ...(both > 0 && medians) };
}

function showBySource(title: string, detector: Detector): void {
  const from = (source: string) => traces.filter((trace) => trace.source === source);
  const rows = sources.map((source) => ({ source, ...figures(from(source), detector) }));
  show(title, [...rows, { source: 'all', ...figures(traces, detector) }]);
}

function showTraces(title: string, label: Measured['label'], fired: boolean): void {
  const rows = traces.flatMap((trace) => {
    const loop = firstLoop(trace, THRESHOLDS);
    if (trace.label !== label || Boolean(loop) !== fired) return [];
    const verdict = loop && { rule: loop.rule, from: loop.since.characters, fired: loop.now.characters };
    return { id: trace.id, model: trace.model, characters: trace.text.length, ...verdict };
  });
  show(title, rows);
}

console.log('both: loops that the baseline catches too. words, baselineWords, lag: medians over those, in words read.');
showBySource('Baseline', ({ baseline }) => baseline);
showBySource('Shipped thresholds', detectorWith(THRESHOLDS));

// Every fold may raise 1% of the whole set: a share of the fold would tighten whenever a clean source is left out.
const without = (left: string) => traces.filter(({ source }) => source !== left);
const chosen = new Map([...sources, 'none'].map((left) => [left, choose(without(left), alarmsAt(0.01))]));
show('Thresholds chosen', [
  ...[...chosen].map(([left, thresholds]) => ({ 'left out': left, ...thresholds })),
  { 'left out': '(shipped)', ...THRESHOLDS },
]);
showBySource('Each source, under the thresholds chosen without it', (trace) => {
  const thresholds = chosen.get(trace.source);
  return thresholds && detectorWith(thresholds)(trace);
});

const curve = [0.0085, 0.01, 0.0125, 0.015].flatMap((limit) => {
  const thresholds = choose(traces, alarmsAt(limit));
  return thresholds ? { limit, ...figures(traces, detectorWith(thresholds)), ...thresholds } : [];
});
show('Other limits on alarms', curve);

showTraces('Alarms on finished traces', 'finished', true);
showTraces('Loops missed', 'loop', false);
showTraces('Alarms on traces cut off without evident repetition', 'unfinished', true);
