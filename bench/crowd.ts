import { Contender } from './contest';
import { median, pacedCall, rounded } from './load';
import { peakMegabytes, startEngine, startOurs, startPipe } from './processes';

const FIVE_SECONDS = pacedCall(100, 50);

async function streamTimes(contender: Contender, streams: number): Promise<number[]> {
  const timings = await Promise.all(Array.from({ length: streams }, () => contender.time(FIVE_SECONDS)));
  return timings.map(({ totalMs }) => totalMs);
}

/** How much later paced streams end in a crowd than alone. Each crowd runs twice; the first opens the connections. */
export async function run(): Promise<void> {
  const engine = await startEngine();
  const contenders = [
    new Contender('no proxy', engine),
    new Contender('pipe', await startPipe(engine)),
    new Contender('ours', await startOurs(engine)),
  ];
  const rows = [];
  for (const contender of contenders) {
    const alone = median(await streamTimes(contender, 1));
    const later = (ms: number): number => rounded((ms / alone - 1) * 100);
    for (const streams of [64, 1000]) {
      const cold = await streamTimes(contender, streams);
      const warm = await streamTimes(contender, streams);
      rows.push({
        proxy: contender.name,
        streams,
        'last one, % later': later(Math.max(...warm)),
        'on new connections': later(Math.max(...cold)),
        'peak MB': rounded(peakMegabytes(contender.served)),
      });
    }
  }
  console.table(rows);
  for (const contender of contenders.reverse()) await contender.stop();
}
