// A file's definitions, one line each.
import { ancestorsOf, type Definition, isTitle, type Span } from '../../core/definitions.ts';
import { spanText } from '../../core/references.ts';
import { clip } from '../../core/text.ts';

const SIGNATURE_LINES = 8;

/** Returns the line with the name, and the following lines until its parentheses close. */
function signatureOf(definition: Definition, lines: readonly string[]): string {
  if (isTitle(definition.kind)) return definition.name;
  if (definition.kind === 'component' || definition.kind === 'template') return `${definition.kind} ${definition.name}`;
  let signature = '';
  for (const line of lines.slice(
    definition.line - 1,
    Math.min(definition.endLine, definition.line + SIGNATURE_LINES),
  )) {
    signature += ` ${line.slice(0, 300).trim()}`;
    if (signature.split('(').length <= signature.split(')').length || line.endsWith('{')) break;
  }
  return clip(
    signature
      .replaceAll('( ', '(')
      .replace(/,? \)/g, ')')
      .replace(/\s*(?:=>\s*)?[{:;=]$/, '')
      .trim(),
    140,
  );
}

export function outlineText(definitions: readonly Definition[], lines: readonly string[], within: Span): string {
  const listed = definitions.flatMap((definition) => {
    if (definition.line < within.startLine || definition.line > within.endLine) return [];
    const outer = ancestorsOf(definitions, definition).filter(({ line }) => line >= within.startLine);
    return [`${'  '.repeat(outer.length)}${spanText(definition)}  ${signatureOf(definition, lines)}`];
  });
  return listed.join('\n') || 'No definitions.';
}
