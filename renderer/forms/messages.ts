import type { z } from 'zod';
import { formatCount } from '../../proxy-core/contract/format';

/** A field of the API, by the name that the screens give it. */
export const fieldWords = (name: string): string => name.replace(/^harness/, 'conductor').replaceAll('_', ' ');

/** zod's complaints in the words of a form. */
export const plainMessage: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'invalid_type':
      if (issue.input === null) return 'Fill this in';
      return issue.expected === 'int' ? 'Enter a whole number' : 'Enter a number, with a point for decimals';
    case 'too_small':
      if (issue.origin === 'string') return 'Fill this in';
      return issue.inclusive ? `Enter ${issue.minimum} or more` : `Enter more than ${issue.minimum}`;
    case 'too_big': {
      const most = formatCount(Number(issue.maximum));
      if (issue.origin === 'string') return `Use at most ${most} characters`;
      return issue.origin === 'array' ? `List at most ${most}` : `Enter ${most} or less`;
    }
    default:
      return undefined;
  }
};
