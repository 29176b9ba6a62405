// Turns a document's headings into nested sections.
import type { Definition } from '../core/definitions.ts';

export interface Heading {
  title: string;
  level: number;
  line: number;
}

export function sectionsOf(headings: readonly Heading[], lineCount: number): Definition[] {
  const sections: Definition[] = [];
  const open: { level: number; index: number; section: Definition }[] = [];
  for (const { title, level, line } of headings) {
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      last.section.endLine = line - 1;
      open.pop();
    }
    const parent = open.at(-1)?.index ?? -1;
    const name = title.slice(0, 120).trim();
    const section: Definition = { name, kind: 'section', line, startLine: line, endLine: lineCount, parent };
    open.push({ level, index: sections.push(section) - 1, section });
  }
  return sections;
}
