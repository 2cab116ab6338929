import clsx from 'clsx';
import type { ComponentProps, MouseEvent, ReactNode } from 'react';

export interface Column<Row> {
  /** Unique within the table. */
  header: string;
  cell(row: Row): ReactNode;
  /** A width such as `w-24`; columns without one share the rest. `max-lg:hidden` drops it in a narrow window. */
  className?: string;
  /** Aligned right, as figures and row actions are. */
  right?: boolean;
  /** The header is for screen readers alone. */
  unlabelled?: boolean;
}

export interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  rowKey(row: Row): string | number;
  /** Makes rows clickable, and the first cell a button for the keyboard. */
  onOpen?(row: Row): void;
  /** Stands in for a table without rows. */
  empty?: ReactNode;
}

const CELL = 'px-2 first:pl-4 last:pr-4';
export const TABLE = 'w-full table-fixed border-separate border-spacing-0 text-left';

export function TableHead<Row>({ columns }: Pick<TableProps<Row>, 'columns'>) {
  return (
    <thead className="sticky top-0 z-10 bg-surface">
      <tr>
        {columns.map(({ header, className, right, unlabelled }) => (
          <th
            key={header}
            scope="col"
            className={clsx(
              CELL,
              'h-9 truncate border-b font-medium text-muted text-xs',
              right && 'text-right',
              className,
            )}
          >
            <span className={clsx(unlabelled && 'sr-only')}>{header}</span>
          </th>
        ))}
      </tr>
    </thead>
  );
}

type TableRowProps<Row> = Pick<TableProps<Row>, 'columns' | 'onOpen'> & ComponentProps<'tr'> & { row: Row };

export function TableRow<Row>({ row, columns, onOpen, ...props }: TableRowProps<Row>) {
  const openUnlessOnControl = ({ target }: MouseEvent) => {
    if (!(target as Element).closest('a, button, input, select')) onOpen?.(row);
  };
  return (
    <tr
      onClick={openUnlessOnControl}
      className={clsx('group h-10', onOpen && 'cursor-pointer hover:bg-page')}
      {...props}
    >
      {columns.map(({ header, cell, className, right }, index) => (
        <td
          key={header}
          className={clsx(
            CELL,
            'truncate border-b py-1 group-last:border-b-0',
            right ? 'text-right' : 'normal-nums',
            className,
          )}
        >
          {onOpen && index === 0 ? (
            <button
              type="button"
              onClick={() => onOpen(row)}
              className="block max-w-full cursor-pointer truncate rounded-xs text-left"
            >
              {cell(row)}
            </button>
          ) : (
            cell(row)
          )}
        </td>
      ))}
    </tr>
  );
}

export function Table<Row>({ label, columns, rows, rowKey, onOpen, empty }: TableProps<Row>) {
  if (empty && rows.length === 0) return empty;
  return (
    <table aria-label={label} className={clsx(TABLE, '[&_td]:py-1.5')}>
      <TableHead columns={columns} />
      <tbody>
        {rows.map((row) => (
          <TableRow key={rowKey(row)} row={row} columns={columns} onOpen={onOpen} />
        ))}
      </tbody>
    </table>
  );
}
