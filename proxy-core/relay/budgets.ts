import type { Target } from '../backends/target';
import type { Backend, Budget, ConfigSource, User } from '../contract/config';
import { formatDate, formatUsd } from '../contract/format';
import { clientIdOf, type LedgerRow, type LedgerSink } from '../contract/ledger';
import type { BudgetStatus, LiveEvent } from '../contract/live';
import type { Rates } from '../contract/price';
import type { Failure } from '../protocols/failure';
import { asCount } from '../protocols/json';
import type { Exchange } from './exchange';
import type { Router } from './router';
import { SpendPeriod } from './spend-period';
import type { Tariff } from './tariff';

export interface Reservation {
  micros: number;
  accounts: string[];
}

export interface BudgetsOptions {
  config: ConfigSource;
  ledger: LedgerSink;
  router: Router;
  listPrice(target: Target): Rates | undefined;
  announce(event: LiveEvent): void;
}

type Limit = Pick<BudgetStatus, 'scope' | 'id' | 'label'> & Budget & { account: string };

export const BUDGET_CODES = ['budget_exhausted', 'budget_reserved', 'price_required'];

// A reservation is an estimate. It guards a budget, and never enters a row's counts or cost.
const BYTES_PER_TOKEN = 3;
const USUAL_CONTEXT_TOKENS = 200_000;
const USUAL_OUTPUT_TOKENS = 8192;
const RESERVED_RETRY_SECONDS = 2;

const limitOfUser = ({ id, label, budget, key_sha256 }: User): Limit[] =>
  budget ? [{ scope: 'user', id, label, account: clientIdOf(key_sha256), ...budget }] : [];
const limitOfBackend = ({ id, label, budget }: Backend): Limit[] =>
  budget ? [{ scope: 'backend', id, label: label || id, account: id, ...budget }] : [];
const microsOf = ({ usd }: Budget): number => Math.round(usd * 1e6);

/**
 * A paid attempt starts only while spent plus reserved is under each budget that applies. So a budget is overshot by
 * at most one request, plus whatever running requests cost beyond their reservations.
 */
export class Budgets {
  private readonly periods: Record<Budget['period'], SpendPeriod>;
  private readonly reserved = new Map<string, number>();

  constructor(private readonly options: BudgetsOptions) {
    this.periods = { day: new SpendPeriod('day', options.ledger), month: new SpendPeriod('month', options.ledger) };
  }

  async loaded(): Promise<void> {
    await Promise.all([this.period('day').loaded, this.period('month').loaded]);
  }

  /** For a ledger that was restored. */
  reload(): void {
    for (const period of Object.values(this.periods)) period.reload();
  }

  statuses(): BudgetStatus[] {
    const { users, backends } = this.options.config.snapshot;
    return [...users.flatMap(limitOfUser), ...backends.flatMap(limitOfBackend)].map((limit) => this.statusOf(limit));
  }

  /** Undefined when the attempt is free or no budget applies. */
  reserve(exchange: Exchange, target: Target, tariff: Tariff, bodyBytes: number): Reservation | Failure | undefined {
    const limits = tariff.free ? [] : limitsOn(exchange, target);
    if (limits.length === 0) return undefined;
    if (!tariff.rates) return this.priceRequired(target);
    const refusals = limits.flatMap((limit) => refusalOf(this.statusOf(limit)) ?? []);
    if (refusals.length > 0) return refusals.find(({ code }) => code === 'budget_exhausted') ?? refusals[0];

    const { input, cache_write, output } = tariff.rates;
    const context = this.options.router.contextLength(target) ?? USUAL_CONTEXT_TOKENS;
    const promptTokens = Math.min(bodyBytes / BYTES_PER_TOKEN, context);
    const choices = asCount(exchange.request?.body.value('n')) || 1;
    const outputTokens = Math.min(exchange.request?.maxTokens ?? USUAL_OUTPUT_TOKENS, context) * choices;
    const micros = Math.ceil(promptTokens * Math.max(input ?? 0, cache_write ?? 0) + outputTokens * (output ?? 0));
    const reservation = { micros, accounts: limits.map(({ account }) => account) };
    this.hold(reservation, 1);
    return reservation;
  }

  /** Spending is counted whether or not a budget applies, so that one set later starts from the true figure. */
  charge(exchange: Exchange, target: Target, micros: number, reservation: Reservation | undefined): void {
    if (reservation) this.hold(reservation, -1);
    if (micros === 0) return;
    const { caller } = exchange.arrival;
    for (const period of [this.period('day'), this.period('month')]) {
      if (!period.holds(exchange.arrivedMs)) continue;
      if (caller.user) period.add(caller.clientId, micros);
      period.add(target.backend.id, micros);
    }
    for (const limit of limitsOn(exchange, target)) {
      if (this.period(limit.period).holds(exchange.arrivedMs)) this.announceCrossing(this.statusOf(limit), micros);
    }
  }

  /** For a cost that turned out otherwise after its row was recorded. Call it before the ledger is told. */
  correct({ ts_ms, client_id }: LedgerRow, backendId: string, micros: number): void {
    if (micros === 0) return;
    for (const period of [this.period('day'), this.period('month')]) {
      if (period.holds(ts_ms))
        for (const account of client_id.startsWith('k:') ? [client_id, backendId] : [backendId])
          period.add(account, micros);
    }
  }

  private announceCrossing(budget: BudgetStatus, added: number): void {
    const percent = ([100, 80] as const).find((level) => {
      const mark = (microsOf(budget) * level) / 100;
      return budget.spent_micros >= mark && budget.spent_micros - added < mark;
    });
    if (percent) this.options.announce({ type: 'budget', percent, budget });
  }

  private hold({ micros, accounts }: Reservation, sign: 1 | -1): void {
    for (const account of accounts) this.reserved.set(account, (this.reserved.get(account) ?? 0) + sign * micros);
  }

  private period(name: Budget['period']): SpendPeriod {
    if (!this.periods[name].holds(Date.now())) this.periods[name] = new SpendPeriod(name, this.options.ledger);
    return this.periods[name];
  }

  private statusOf({ account, ...limit }: Limit): BudgetStatus {
    const period = this.period(limit.period);
    const reserved_micros = this.reserved.get(account) ?? 0;
    return { ...limit, spent_micros: period.spent(account), reserved_micros, resets_ms: period.endMs };
  }

  private priceRequired(target: Target): Failure {
    const listed = this.options.listPrice(target);
    const advice = listed
      ? `Its list price is $${listed.input} in and $${listed.output} out per million tokens; one click under Backends applies it.`
      : 'Give it one under Backends.';
    const message = `A budget applies, and ${target.backend.id}/${target.model} has no price to count against it. ${advice}`;
    return { status: 402, code: 'price_required', message };
  }
}

function limitsOn({ arrival: { caller } }: Exchange, { backend }: Target): Limit[] {
  return caller.user ? [...limitOfUser(caller.user), ...limitOfBackend(backend)] : limitOfBackend(backend);
}

function refusalOf(budget: BudgetStatus): Failure | undefined {
  if (budget.spent_micros + budget.reserved_micros < microsOf(budget)) return undefined;
  const owner = `${budget.scope === 'user' ? 'key' : 'backend'} "${budget.label}"`;
  const name = `The ${budget.period === 'day' ? 'daily' : 'monthly'} budget of ${formatUsd(microsOf(budget))} for the ${owner}`;
  if (budget.spent_micros < microsOf(budget)) {
    const message = `${name} is held by requests that are still running.`;
    return { status: 429, code: 'budget_reserved', message, retryAfterSeconds: RESERVED_RETRY_SECONDS };
  }
  const message = `${name} is used up. It starts again on ${formatDate(budget.resets_ms)}.`;
  return { status: 429, code: 'budget_exhausted', message, retryAfterSeconds: (budget.resets_ms - Date.now()) / 1000 };
}
