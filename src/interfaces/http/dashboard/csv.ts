// Rows as a CSV file in which no cell is a formula.

/** Also after a separator or line break, where a spreadsheet set for another locale may start a cell. */
const FORMULA_START = /(^|[;\t\r\n])(?=[ "]{0,20}[=+\-@＝＋－＠])/g;

function cellOf(value: unknown): string {
  if (typeof value === 'number') return String(value);
  const text = String(value ?? '').replace(FORMULA_START, "$1'");
  return `"${text.replaceAll('"', '""')}"`;
}

/** Without the byte-order mark, Excel does not read UTF-8. */
export function csvOf<Row>(rows: readonly Row[], columns: readonly (keyof Row & string)[]): string {
  const lines = rows.map((row) => columns.map((column) => cellOf(row[column])));
  return `\uFEFF${[columns, ...lines].map((cells) => `${cells.join(',')}\r\n`).join('')}`;
}
