// The changes of a set-up, as the user sees them before and after.

export interface Change {
  client: string;
  file: string;
  what: string;
  /** The text that is added. Absent for a removal. */
  detail?: string;
}

export function renderChanges(changes: readonly Change[], removing: boolean): string {
  return changes
    .flatMap(({ client, file, what, detail }, index) => [
      ...(changes[index - 1]?.file === file ? [] : [`${file}  (${client})`]),
      `  ${removing ? '-' : '+'} ${what}`,
      ...(detail?.split('\n').map((line) => `      ${line}`) ?? []),
    ])
    .join('\n');
}
