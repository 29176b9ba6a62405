// Valid Kotlin that the grammar rejects.
import { blank } from '../forms.ts';

export function repair(text: string): string {
  return (
    text
      .replace(/\bfun(?= interface\b)|\bdata(?= object\b)|^[ \t]*context\([^()\n]*\)/gm, blank)
      // The scanner ends a statement before any word that starts like `else`, as in `id eq 1`.
      .replace(/(?<=[\w)\]"!}] )e(?!(?:lse|num|xpect|xternal)\b)(?=\w* )/g, 'E')
      .replace(/(?<=^[ \t]{0,40}is [\w.]{1,80}) if .{1,200}?(?= ->)/gm, blank)
      .replace(/(?<=^[ \t]{0,40})!?in (?=.{1,200}->)/gm, blank)
      .replace(/\b0b(?=[01])/g, '11')
      .replace(/\.\.</g, '.. ')
      .replace(/\$\$+(?=")/g, blank)
      .replace(/ & Any\b/g, blank)
      .replace(/,(?=[ \t]*\n[ \t]*->)/g, ' ')
      .replace(/(?<=\w)(?:<[^()\n]{1,120}>\??|\?)(?=\.\()/g, blank)
      .replace(/\b(?:\w+\.){1,8}(?=\w+ *\.\()/g, blank)
  );
}
