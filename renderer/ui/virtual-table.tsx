import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef } from 'react';
import { TABLE, TableHead, type TableProps, TableRow } from './table';

const OVERSCAN = 12;

interface VirtualTableProps<Row> extends TableProps<Row> {
  /** Of every row, in pixels. */
  rowHeight?: number;
  /** Called when the last rows come near. */
  onEnd?: (() => unknown) | undefined;
}

/** A table that draws only the rows in view. It fills its parent, which must have a height. */
export function VirtualTable<Row>({
  label,
  columns,
  rows,
  rowKey,
  onOpen,
  empty,
  rowHeight = 40,
  onEnd,
}: VirtualTableProps<Row>) {
  const scroller = useRef<HTMLElement>(null);
  const items = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: OVERSCAN,
  }).getVirtualItems();
  const first = items[0]?.index ?? 0;
  const end = first + items.length;

  useEffect(() => {
    if (end >= rows.length) onEnd?.();
  }, [end, rows.length, onEnd]);

  if (empty && rows.length === 0) return empty;
  return (
    <section
      ref={scroller}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls only what it can focus
      tabIndex={0}
      aria-label={`${label}, scrollable`}
      className="relative h-full scroll-pt-9 overflow-y-auto -outline-offset-2 [overflow-anchor:none]"
    >
      <table aria-label={label} aria-rowcount={rows.length + 1} className={TABLE}>
        <TableHead columns={columns} />
        <tbody>
          <Gap height={first * rowHeight} />
          {rows.slice(first, end).map((row, offset) => (
            <TableRow
              key={rowKey(row)}
              row={row}
              columns={columns}
              onOpen={onOpen}
              aria-rowindex={first + offset + 2}
              style={{ height: rowHeight }}
            />
          ))}
          <Gap height={(rows.length - end) * rowHeight} />
        </tbody>
      </table>
    </section>
  );
}

function Gap({ height }: { height: number }) {
  return height > 0 && <tr aria-hidden style={{ height }} />;
}
