import { plural } from './format';

export const AREAS = {
  port: 'Port',
  keychain: 'Keychain',
  data: 'Data folder',
  backends: 'Backends',
  agents: 'Connected agents',
};
export type Area = keyof typeof AREAS;

/** `bad` stops requests or loses data; `warn` may. */
export type Check = { subject: string; message: string } & ({ level: 'ok' } | { level: 'warn' | 'bad'; fix: string });

/** The answer of `POST /v1/doctor`. An area that could not be examined is left out. */
export type DoctorReport = Partial<Record<Area, Check[]>>;

export const areasOf = (report: DoctorReport): [Area, Check[]][] =>
  (Object.keys(AREAS) as Area[]).flatMap((area) => (report[area] ? [[area, report[area]]] : []));

export const countOf = (report: DoctorReport, level: Check['level']): number =>
  Object.values(report)
    .flat()
    .filter((check) => check.level === level).length;

export function verdictOf(report: DoctorReport): string {
  const counted = (count: number, noun: string) => (count ? [plural(count, noun)] : []);
  const found = [...counted(countOf(report, 'bad'), 'problem'), ...counted(countOf(report, 'warn'), 'warning')];
  return found.length ? `Found ${found.join(' and ')}.` : 'Everything is in order.';
}
