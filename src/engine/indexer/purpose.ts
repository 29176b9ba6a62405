// Joins the path classifier with what the languages and the index know of a file.
import { languageOf, VARIANTS } from '../../languages/registry.ts';
import type { Classifier, Purpose } from '../../project/classifier.ts';
import type { Facts } from './facts.ts';

/** Without `facts`, a generated file and a language are known only by the name. */
export function purposeOf(classifier: Classifier, path: string, facts?: Facts): Purpose {
  const { role } = VARIANTS[facts?.summary.variant ?? -1] ?? languageOf(path, facts?.summary.shebang);
  return classifier.purposeOf(path, { role, generated: facts?.summary.generated });
}
