import { readStartup } from '../config/startup';
import type { UserView } from '../contract/config-api';
import { AREAS, areasOf, type Check, countOf, type DoctorReport, verdictOf } from '../contract/doctor';
import { StartError } from '../contract/start';
import { checkAgents } from '../doctor/agents';
import { bad } from '../doctor/check';
import { ownerApi } from './api';
import { ownProxy } from './connect-proxy';
import type { CliFlags } from './start-options';
import { table } from './table';

const MARKS = { ok: 'ok  ', warn: 'warn', bad: 'FAIL' };

export async function doctor(flags: CliFlags & { json?: boolean }): Promise<void> {
  const report = await reportOn(flags).catch(unusableSetUp);
  console.log(flags.json ? JSON.stringify(report, null, 2) : describe(report));
  if (countOf(report, 'bad') > 0) process.exitCode = 1;
}

async function reportOn(flags: CliFlags): Promise<DoctorReport> {
  // A variable that has gone bad since the proxy started would stop its next start.
  readStartup(flags, process.env);
  const owner = await ownerApi(flags);
  if (!owner) return (await import('./doctor-stopped')).examineStopped(flags);
  const report = await owner.call<DoctorReport>('POST', '/v1/doctor');
  const { data: users } = await owner.call<{ data: UserView[] }>('GET', '/v1/config/users');
  // The agents are those of whoever typed the command, and this shell's variables say where their files are.
  return { ...report, agents: await checkAgents(process.env, { target: ownProxy(owner).target, users }) };
}

/** A bad variable or an unreadable config database: every other check depends on the set-up. */
function unusableSetUp(error: unknown): DoctorReport {
  if (!(error instanceof StartError)) throw error;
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
