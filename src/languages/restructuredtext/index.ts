// reStructuredText: a title is underlined, and each new style of underline opens the next level.
import type { Definition } from '../../core/definitions.ts';
import type { Language } from '../language.ts';
import { type Heading, sectionsOf } from '../sections.ts';

const RULE = /^([=~^"'`*+#-])\1{2,200}\s*$/;

function scan(lines: readonly string[]): Definition[] {
  const headings: Heading[] = [];
  const styles: string[] = [];
  lines.forEach((title, index) => {
    const underline = lines[index + 1] ?? '';
    if (!RULE.test(underline) || RULE.test(title) || !/^ ?\S/.test(title)) return;
    const style = underline.charAt(0).repeat(lines[index - 1] === underline ? 2 : 1);
    if (!styles.includes(style)) styles.push(style);
    headings.push({ title, level: styles.indexOf(style), line: index + 1 });
  });
  return sectionsOf(headings, lines.length);
}

export const restructuredText: Language = { name: 'reStructuredText', files: ['.rst'], role: 'prose', scan };
