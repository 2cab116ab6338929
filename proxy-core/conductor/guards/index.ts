import { announcedAction } from './announced-action';
import { argumentLoop } from './argument-loop';
import { argumentSchema } from './argument-schema';
import { brokenArguments } from './broken-arguments';
import { emptyTurn } from './empty-turn';
import type { Guard } from './guard';
import { projectRules } from './project-rules';
import { reasoningBudget } from './reasoning-budget';
import { reasoningLoop } from './reasoning-loop';
import { repeatedCall } from './repeated-call';
import { riskyAction } from './risky-action';
import { textCall } from './text-call';

/** Checks run in this order. Those that repair come first, so that the rest judge what would really run. */
export const GUARDS: readonly Guard[] = [
  reasoningLoop,
  reasoningBudget,
  argumentLoop,
  textCall,
  brokenArguments,
  argumentSchema,
  repeatedCall,
  riskyAction,
  projectRules,
  emptyTurn,
  announcedAction,
];
