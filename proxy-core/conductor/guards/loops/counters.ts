const REMEMBERED = 16;
/** A number in a name, a bracket, a decimal or a table's cell is data, and never a counter. */
const NUMBER = /(?<![\w([{.,]|\| ?)\d+/g;
const CONTEXT = 2;
const PRIVATE_USE = 0xe000;

/**
 * Rewrites each number that is within one of a recent number as a sign for "that one, plus this". Steps that only
 * count then read alike, while a calculation, whose results are new, still differs from line to line.
 */
export class Counters {
  private readonly numbers: number[] = [];
  private before = '  ';

  rewrite(text: string): string {
    const whole = this.before + text;
    this.before = text.slice(-CONTEXT);
    return whole.replace(NUMBER, (digits, at: number) => (at < CONTEXT ? digits : this.sign(digits))).slice(CONTEXT);
  }

  private sign(digits: string): string {
    const value = Number(digits);
    const back = this.numbers.findIndex((number) => Math.abs(value - number) <= 1);
    const near = this.numbers[back];
    if (!Number.isSafeInteger(value)) return digits;
    if (this.numbers.unshift(value) > REMEMBERED) this.numbers.pop();
    return near === undefined ? digits : String.fromCharCode(PRIVATE_USE + 3 * back + (value - near + 1));
  }
}
