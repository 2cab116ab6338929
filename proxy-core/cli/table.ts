/** Left-aligned columns, two spaces apart. Control characters in a cell cannot reach the terminal. */
export function table(rows: string[][], indent = ''): string {
  const cells = rows.map((row) => row.map((cell) => cell.replace(/\p{Cc}/gu, ' ')));
  const widths = cells[0]?.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0))) ?? [];
  const line = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
  return cells.map((row) => indent + line(row).trimEnd()).join('\n');
}
