import type { JoinKind } from '../contract/ledger';
import { isOwnTag } from '../relay/tagging';
import { WaitingRoom } from './waiting-room';

const NEAR_MS = 3000;

/** One request as either side saw it. */
export interface Sighting {
  /** The id that the engine was sent. */
  tag: string | undefined;
  prompt_tokens: number | null;
  completion_tokens: number | null;
  /** On the proxy's clock. */
  endedMs: number;
}

export interface Match<Attempt, Report> {
  attempt: Attempt;
  report: Report;
  kind: JoinKind;
}

/** Pairs one backend's attempts with its plugin's reports, whichever comes first. Each is paired once at most. */
export class Matcher<Attempt extends Sighting, Report extends Sighting> {
  private readonly attempts = new WaitingRoom<Attempt>();
  private readonly reports = new WaitingRoom<Report>();

  /** All ids are matched before any guess is made, so that a guess never takes what an id would have claimed. */
  add(attempts: Attempt[], reports: Report[]): Match<Attempt, Report>[] {
    this.evict();
    for (const attempt of attempts) this.attempts.add(attempt, keysOf(attempt, true));
    for (const report of reports) this.reports.add(report, keysOf(report, !isOwnTag(report.tag ?? '')));

    const matches: Match<Attempt, Report>[] = [];
    const pair = (attempt: Attempt | undefined, report: Report | undefined, kind: JoinKind): void => {
      if (!attempt || !report || !this.attempts.has(attempt) || !this.reports.has(report)) return;
      this.attempts.remove(attempt);
      this.reports.remove(report);
      matches.push({ attempt, report, kind });
    };
    const guess = (attempt: Attempt | undefined): void => {
      const report = attempt && onlyOneNear(attempt, this.reports);
      if (report && onlyOneNear(report, this.attempts) === attempt) pair(attempt, report, 'approximate');
    };
    for (const attempt of attempts) pair(attempt, firstWithId(attempt, this.reports), 'exact');
    for (const report of reports) pair(firstWithId(report, this.attempts), report, 'exact');
    for (const attempt of attempts) if (this.attempts.has(attempt)) guess(attempt);
    for (const report of reports) if (this.reports.has(report)) guess(onlyOneNear(report, this.attempts));
    return matches;
  }

  evict(): void {
    this.attempts.evict();
    this.reports.evict();
  }
}

const countsOf = ({ prompt_tokens, completion_tokens }: Sighting) => `${prompt_tokens} ${completion_tokens}`;
const nearKey = (sighting: Sighting, shift = 0) =>
  `near ${countsOf(sighting)} ${Math.floor(sighting.endedMs / NEAR_MS) + shift}`;

function idKeys(sighting: Sighting): string[] {
  if (sighting.tag === undefined) return [];
  // A client may use one id for many requests, so the counts must agree too.
  return [isOwnTag(sighting.tag) ? sighting.tag : `id ${countsOf(sighting)} ${sighting.tag}`];
}

function keysOf(sighting: Sighting, mayBeGuessed: boolean): string[] {
  const hasCounts = sighting.prompt_tokens !== null && sighting.completion_tokens !== null;
  return mayBeGuessed && hasCounts ? [...idKeys(sighting), nearKey(sighting)] : idKeys(sighting);
}

function firstWithId<Other>(sighting: Sighting, others: WaitingRoom<Other>): Other | undefined {
  const [first] = others.under(idKeys(sighting));
  return first;
}

function onlyOneNear<Other extends Sighting>(sighting: Sighting, others: WaitingRoom<Other>): Other | undefined {
  let found: Other | undefined;
  for (const other of others.under([0, -1, 1].map((shift) => nearKey(sighting, shift)))) {
    const bothNamed = other.tag !== undefined && sighting.tag !== undefined;
    if (bothNamed || Math.abs(other.endedMs - sighting.endedMs) > NEAR_MS) continue;
    if (found) return undefined;
    found = other;
  }
  return found;
}
