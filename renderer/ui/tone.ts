export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad';

export const TONE_TINT: Record<Tone, string> = {
  neutral: 'bg-hover text-muted',
  accent: 'bg-accent-soft text-accent',
  good: 'bg-good-soft text-good',
  warn: 'bg-warn-soft text-warn',
  bad: 'bg-bad-soft text-bad',
};

export const TONE_FILL: Record<Tone, string> = {
  neutral: 'bg-faint',
  accent: 'bg-accent',
  good: 'bg-good',
  warn: 'bg-chart-2',
  bad: 'bg-bad',
};

/** The colour of a chart's nth series, for `fill` and `stroke`. It follows the theme. */
export const chartColor = (index: number): string => `var(--color-chart-${(index % 6) + 1})`;
