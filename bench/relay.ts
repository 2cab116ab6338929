import { Contender, holdContest } from './contest';
import { startEngine, startLeast, startOurs, startPipe } from './processes';

export async function run(): Promise<void> {
  const engine = await startEngine();
  const direct = new Contender('direct', engine);
  const proxies = [
    new Contender('pipe', await startPipe(engine)),
    new Contender('least', await startLeast(engine)),
    new Contender('ours', await startOurs(engine)),
  ];
  await holdContest(direct, proxies);
  for (const contender of [...proxies, direct]) await contender.stop();
}
