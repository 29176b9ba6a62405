// Joins the path classifier with what the languages and the index know of a file.
import { languageOf } from '../../languages/registry.ts';
import type { Classifier, Purpose } from '../../project/classifier.ts';
import type { Facts } from './facts.ts';

/** Without `facts`, a generated file is known only by its name. */
export function purposeOf(classifier: Classifier, path: string, facts?: Facts): Purpose {
  const { role } = languageOf(path, facts?.summary.shebang);
  return classifier.purposeOf(path, { role, generated: facts?.summary.generated });
}
