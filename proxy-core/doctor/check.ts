import type { Check } from '../contract/doctor';

export const ok = (subject: string, message: string): Check => ({ level: 'ok', subject, message });
export const warn = (subject: string, message: string, fix: string): Check => ({
  level: 'warn',
  subject,
  message,
  fix,
});
export const bad = (subject: string, message: string, fix: string): Check => ({ level: 'bad', subject, message, fix });
