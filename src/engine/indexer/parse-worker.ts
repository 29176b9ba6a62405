// The child process in which the library runs the grammars that need changed V8 flags.
import { splitLines } from '../../core/text.ts';
import type { Language } from '../../languages/language.ts';
import { LANGUAGES } from '../../languages/registry.ts';
import { serveTasks } from '../../platform/process/pool.ts';
import { errorOffsetsIn, outlineOf, type ParseTask } from './outline.ts';

serveTasks<ParseTask, unknown>(({ want, language: position, text }) => {
  const language = LANGUAGES[position] as Language;
  return want === 'errors' ? errorOffsetsIn(language, text) : outlineOf(language, text, splitLines(text));
});
