/** The sections that have any lines, with a blank line between them. */
export function spaced(sections: readonly (readonly string[])[]): string[] {
  return sections
    .filter((lines) => lines.length > 0)
    .flatMap((lines, at) => (at > 0 ? ['', ...lines] : lines));
}

/** A line for each row, with every column as wide as its widest cell. */
export function table(
  rows: readonly (readonly string[])[],
  { gap = '  ', figures = false } = {},
): string[] {
  const widths = rows[0]?.map((_, at) => Math.max(...rows.map((row) => row[at]?.length ?? 0)));
  // Figures line up on the right, beside their labels in the first column.
  const padded = (cell: string, at: number) =>
    figures && at > 0 ? cell.padStart(widths?.[at] ?? 0) : cell.padEnd(widths?.[at] ?? 0);
  return rows.map((row) => row.map(padded).join(gap).trimEnd());
}
