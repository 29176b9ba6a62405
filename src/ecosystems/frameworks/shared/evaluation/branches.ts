// Picks one value where code may have several, as after a condition.
import type { Code } from '../../../../languages/code.ts';
import { UNKNOWN_TEXT } from '../../url-pattern.ts';
import { type Frame, UNKNOWN, type Value } from '../values.ts';
import type { Evaluation } from './index.ts';

const isKnown = (value: Value): boolean =>
  value.kind === 'text' ? !value.text.includes(UNKNOWN_TEXT) : value.kind !== 'unknown' && value.kind !== 'library';

/** Known options go before unknown ones, so `configured || '/api'` evaluates to its default. */
export async function oneOf<Option>(
  evaluation: Evaluation,
  place: object,
  options: readonly Option[],
  of: (option: Option) => Promise<Value>,
): Promise<Value> {
  const values: Value[] = [];
  for (const option of options) values.push(await of(option));
  const known = values.filter(isKnown);
  const plain = known.filter(({ kind }) => kind === 'text' || kind === 'list');
  return evaluation.choose(place, plain.length > 0 ? plain : known) ?? values.at(-1) ?? UNKNOWN;
}

export async function boundValue(
  evaluation: Evaluation,
  place: object,
  bindings: readonly Code[],
  frame: Frame | undefined,
): Promise<Value | undefined> {
  return bindings.length > 0
    ? oneOf(evaluation, bindings[0] ?? place, bindings, (code) => evaluation.value({ code, frame }))
    : undefined;
}
