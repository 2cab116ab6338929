import { connectTarget } from '../admin/connect-target';
import { readStartup } from '../config/startup';
import type { ConfigStore } from '../config/store';
import { ConnectError } from '../connect/connect-error';
import type { UserView } from '../contract/config-api';
import { AREAS, areasOf, type Check, countOf, type DoctorReport, verdictOf } from '../contract/doctor';
import { StartError } from '../contract/start';
import { checkAgents } from '../doctor/agents';
import { bad } from '../doctor/check';
import { examine } from '../doctor/examine';
import { checkClosedPort } from '../doctor/port';
import { originOf } from '../relay/listener';
import { answerOf, ownProxy } from './connect-proxy';
import { type ApiCall, withApi } from './owner-api';
import type { CliFlags } from './start-options';
import { table } from './table';
import { withTrialFleet } from './trial-fleet';
import { withTrialStore } from './trial-store';

const MARKS = { ok: 'ok  ', warn: 'warn', bad: 'FAIL' };

export async function doctor(flags: CliFlags & { json?: boolean }): Promise<void> {
  const withoutOwner = () => withTrialStore(flags, (config) => examineStopped(flags, config));
  const report = await withApi(flags, askOwner, withoutOwner).catch(unusableSetUp);
  console.log(flags.json ? JSON.stringify(report, null, 2) : describe(report));
  if (countOf(report, 'bad') > 0) process.exitCode = 1;
}

/** The agents are those of whoever typed the command, and this shell's variables say where their files are. */
async function askOwner(call: ApiCall): Promise<DoctorReport> {
  const report = await answerOf<DoctorReport>(await call('/v1/doctor', { method: 'POST' }));
  const { data: users } = await answerOf<{ data: UserView[] }>(await call('/v1/config/users'));
  return { ...report, agents: await checkAgents(process.env, { target: ownProxy(call).target, users }) };
}

function examineStopped(flags: CliFlags, config: ConfigStore): Promise<DoctorReport> {
  return withTrialFleet(config, async (routing) => {
    const { settings, users } = config.snapshot;
    const target = (model: string) => connectTarget(routing, originOf(settings), model);
    return {
      port: await checkClosedPort(config),
      ...(await examine({ ...routing, startup: readStartup(flags, process.env) })),
      agents: await checkAgents(process.env, { target, users }),
    };
  });
}

/** A bad variable or an unreadable config database: every other check depends on the set-up. */
function unusableSetUp(error: unknown): DoctorReport {
  if (!(error instanceof StartError || error instanceof ConnectError)) throw error;
  return { data: [bad('Set-up', error.message, 'Mend this and run the doctor again; nothing else could be checked.')] };
}

function describe(report: DoctorReport): string {
  const rowsOf = (check: Check) => [
    [MARKS[check.level], `${check.subject}: ${check.message}`],
    ...(check.level === 'ok' ? [] : [['', `Fix: ${check.fix}`]]),
  ];
  const sections = areasOf(report).map(([area, checks]) => `${AREAS[area]}\n${table(checks.flatMap(rowsOf), '  ')}`);
  return [...sections, verdictOf(report)].join('\n\n');
}
