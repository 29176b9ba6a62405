// The child process in which the library runs the grammars that need changed V8 flags.
import { splitLines } from '../../core/text.ts';
import type { Language } from '../../languages/language.ts';
import { LANGUAGES } from '../../languages/registry.ts';
import { serveTasks } from '../../platform/process/pool.ts';
import { errorOffsetsIn, outlineOf, type ParseTask } from './outline.ts';

serveTasks<ParseTask, unknown>(async ({ want, language: position, text, path }) => {
  const language = LANGUAGES[position] as Language;
  if (want === 'errors') return errorOffsetsIn(language, text);
  const outline = await outlineOf(language, text, splitLines(text), path);
  // A comment is a node, which leads to the whole syntax tree. That is too large to send, and can be too deep to receive.
  const comments = outline.comments.map(({ start, end, startLine, endLine }) => ({ start, end, startLine, endLine }));
  return { ...outline, comments };
});
