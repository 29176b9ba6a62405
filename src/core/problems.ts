// Describes in one sentence what a schema found wrong with its input.
import { z } from 'zod';
import { didYouMean, nearest } from './nearest.ts';
import { clip } from './text.ts';

export function problemsOf(error: z.ZodError, schema: z.ZodType): string {
  const known = schema instanceof z.ZodObject ? Object.keys(schema.shape) : [];
  const sentence = (issue: z.core.$ZodIssue): string => {
    const place = issue.path.join('.');
    if (issue.code === 'unrecognized_keys') {
      const key = clip(issue.keys[0] ?? '', 60);
      if (place) return `${place} has no "${key}".`;
      return `"${key}" is unknown.${didYouMean(nearest(key, known, 1)) || ` Known: ${known.join(', ') || 'none'}.`}`;
    }
    if (issue.code === 'invalid_value' && place) return `${place} must be one of: ${issue.values.join(', ')}.`;
    if (issue.message.endsWith('received undefined') && place) return `${place} is required.`;
    return `${place && `${place}: `}${issue.message.replace(/^Invalid (?:input|option): |\.$/g, '')}.`;
  };
  return error.issues.slice(0, 3).map(sentence).join(' ');
}
