// Markdown: headings outside fenced code and front matter.
import type { Definition } from '../../core/definitions.ts';
import type { Language } from '../language.ts';
import { type Heading, sectionsOf } from '../sections.ts';

function scan(lines: readonly string[]): Definition[] {
  const headings: Heading[] = [];
  const bodyStart = lines[0] === '---' ? lines.indexOf('---', 1) + 1 : 0;
  let fence: string | undefined;
  lines.forEach((text, index) => {
    const mark = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(text)?.[1];
    if (mark && (!fence || mark.startsWith(fence))) fence = fence ? undefined : mark;
    if (fence || mark || index < bodyStart) return;
    const [, hashes, title] = /^ {0,3}(#{1,6})[ \t]+(\S.{0,200})/.exec(text) ?? [];
    const underline = /^(=|-)\1{2,}\s*$/.exec(lines[index + 1] ?? '')?.[1];
    if (hashes && title) {
      headings.push({ title: title.replace(/ #+\s*$/, ''), level: hashes.length, line: index + 1 });
    } else if (underline && /^[^\s|>*+<-]/.test(text)) {
      headings.push({ title: text, level: underline === '=' ? 1 : 2, line: index + 1 });
    }
  });
  return sectionsOf(headings, lines.length);
}

export const markdown: Language = { name: 'Markdown', files: ['.md', '.markdown', '.mdx'], role: 'prose', scan };
