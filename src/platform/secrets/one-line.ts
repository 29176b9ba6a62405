// Text from the repository, fit to stand in one line of an answer.
import { clip } from '../../core/text.ts';
import { maskSecrets } from './mask.ts';

export function oneLine(text: string, width: number): string {
  return clip(
    maskSecrets(text)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim(),
    width,
  );
}
