// Lists, and the joining of lists or of strings.
import type { Code } from '../../../../languages/code.ts';
import { UNKNOWN_TEXT } from '../../url-pattern.ts';
import { type BoundCode, type Frame, UNKNOWN, type Value } from '../values.ts';
import type { Evaluation } from './index.ts';

export async function spreadOut(evaluation: Evaluation, given: readonly BoundCode[]): Promise<BoundCode[]> {
  const items: BoundCode[] = [];
  for (const { code, frame } of given)
    items.push(...(code.kind === 'spread' ? await evaluation.items({ code: code.of, frame }) : [{ code, frame }]));
  return items;
}

export async function elementOf(evaluation: Evaluation, place: Code, list: Value): Promise<Value> {
  return list.kind === 'list' ? evaluation.value(evaluation.choose(place, list.items)) : UNKNOWN;
}

export async function joined(evaluation: Evaluation, parts: readonly Code[], frame: Frame | undefined): Promise<Value> {
  const values: Value[] = [];
  for (const code of parts) values.push(await evaluation.value({ code, frame }));
  if (values.some(({ kind }) => kind === 'list')) {
    const items = values.flatMap((value, at) =>
      value.kind === 'list' ? value.items : { code: parts[at] as Code, frame },
    );
    return { kind: 'list', items };
  }
  return { kind: 'text', text: values.map((value) => (value.kind === 'text' ? value.text : UNKNOWN_TEXT)).join('') };
}
