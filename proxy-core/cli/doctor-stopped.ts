import { connectTarget } from '../admin/connect-target';
import { readStartup } from '../config/startup';
import type { DoctorReport } from '../contract/doctor';
import { checkAgents } from '../doctor/agents';
import { examine } from '../doctor/examine';
import { checkClosedPort } from '../doctor/port';
import { originOf } from '../relay/listener';
import type { CliFlags } from './start-options';
import { withTrialFleet } from './trial-fleet';
import { withTrialStore } from './trial-store';

export function examineStopped(flags: CliFlags): Promise<DoctorReport> {
  return withTrialStore(flags, (config) =>
    withTrialFleet(config, async (routing) => {
      const { settings, users } = config.snapshot;
      const target = (model: string) => connectTarget(routing, originOf(settings), model);
      return {
        port: await checkClosedPort(config),
        ...(await examine({ ...routing, startup: readStartup(flags, process.env) })),
        agents: await checkAgents(process.env, { target, users }),
      };
    }),
  );
}
