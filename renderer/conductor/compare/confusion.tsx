import clsx from 'clsx';
import { formatPercent } from '../../../proxy-core/contract/format';
import type { Confusion } from '../../../proxy-core/contract/journal-reports';
import { Card } from '../../ui/card';

const total = (cells: readonly Confusion[]): number => cells.reduce((sum, { count }) => sum + count, 0);
const CELL = 'h-8 border-t px-2';

/** The classifier's accuracy, and which classes it takes for which. */
export function ConfusionCard({ cells }: { cells: readonly Confusion[] }) {
  if (cells.length === 0) return null;
  const right = total(cells.filter(({ answered, actual }) => answered === actual));
  const answers = [...new Set(cells.map(({ answered }) => answered))].sort();
  const actuals = [...new Set(cells.map(({ actual }) => actual))].sort();
  const description = `Accuracy ${formatPercent(right / total(cells))}: ${right} of ${total(cells)} labelled answers. Rows are the right class, columns what it answered.`;
  return (
    <Card flush title="Classifier" description={description}>
      <section
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls only what it can focus
        tabIndex={0}
        aria-label="Confusion table, scrollable"
        className="overflow-x-auto px-2 pb-2 -outline-offset-2"
      >
        <table aria-label="Confusion" className="text-center tabular-nums">
          <thead className="text-muted text-xs">
            <tr>
              {['Right class', ...answers].map((name) => (
                <th key={name} scope="col" className="h-8 px-2 font-medium first:text-left">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {actuals.map((actual) => (
              <tr key={actual ?? ''}>
                <th scope="row" className={clsx(CELL, 'text-left font-medium')}>
                  {actual ?? 'not said'}
                </th>
                {answers.map((answer) => {
                  const count = total(cells.filter((cell) => cell.actual === actual && cell.answered === answer));
                  return (
                    <td
                      key={answer}
                      className={clsx(
                        CELL,
                        count === 0 ? 'text-muted' : answer === actual ? 'bg-good-soft' : 'bg-warn-soft',
                      )}
                    >
                      {count}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
    </Card>
  );
}
