/** So many connections in as many turns of the event loop mean that more are queued behind them. */
const IN_A_ROW = 8;
const LONGEST_MS = 400;

/**
 * Node accepts one connection in each turn of its event loop, and every running stream makes the turns longer. When
 * hundreds connect at once, starting the first ones' streams would leave the last waiting for seconds. So while
 * connections keep coming, their requests wait for a moment.
 */
export class Rush {
  private inARow = 0;
  private beganAt = 0;
  private readonly waiting: (() => void)[] = [];

  get isOn(): boolean {
    return this.inARow >= IN_A_ROW;
  }

  accepted(): void {
    if (this.inARow++ > 0) return;
    this.beganAt = performance.now();
    setImmediate(() => this.look(0));
  }

  afterwards(start: () => void): void {
    this.waiting.push(start);
  }

  private look(before: number): void {
    const { inARow } = this;
    if (inARow > before && performance.now() - this.beganAt < LONGEST_MS)
      return void setImmediate(() => this.look(inARow));
    this.inARow = 0;
    for (const start of this.waiting.splice(0)) start();
  }
}
