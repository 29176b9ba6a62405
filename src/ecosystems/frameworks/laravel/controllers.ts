// Finds the code that a route's action names: a closure, a class with a method, or a string such as `Users@show`.
import { type Code, type CodeOf, findAll } from '../../../languages/code.ts';
import type { Sources } from '../framework.ts';
import { Evaluation } from '../shared/evaluation/index.ts';
import { entriesOf, evaluated, textsOf } from '../shared/statements.ts';
import type { BoundCode } from '../shared/values.ts';
import type { Group } from './group.ts';

export interface Action {
  handler?: Code;
  controller?: CodeOf<'class'>;
}

/** A namespace's last parts match its folders, so the file that shares most of them is chosen. */
export async function classNamed(sources: Sources, qualified: string): Promise<CodeOf<'class'> | undefined> {
  const parts = qualified.split('\\').filter(Boolean);
  for (let start = 0; start < parts.length; start++) {
    const ending = `/${parts.slice(start).join('/')}.php`;
    const [path] = sources.paths.filter((one) => `/${one}`.endsWith(ending)).sort((a, b) => a.length - b.length);
    const file = path && (await sources.file(path));
    if (file) return findAll(file, 'class').find(({ name }) => name === parts.at(-1));
  }
  return undefined;
}

export async function methodOf(sources: Sources, code: CodeOf<'class'>, name: string): Promise<Code | undefined> {
  const member = await new Evaluation(sources).member({ kind: 'class', code }, name);
  return member?.kind === 'function' ? member.code : undefined;
}

/** `method` is given for a resource, whose action names only the class. */
export async function actionOf(
  sources: Sources,
  group: Group,
  given: BoundCode | undefined,
  method?: string,
): Promise<Action> {
  const value = await evaluated(sources, given);
  if (value.kind === 'function') return { handler: value.code };
  if (value.kind === 'list') {
    const [first, second] = value.items.filter(({ code }) => code.kind !== 'pair');
    const uses = (await entriesOf(sources, given)).get('uses');
    return first || uses ? actionOf(sources, group, uses ?? first, (await textsOf(sources, second))[0]) : {};
  }
  const [written = '', stated = method] = value.kind === 'text' ? value.text.split('@') : [];
  if (written && !stated && group.controller && !/^[A-Z\\]/.test(written))
    return actionOf(sources, group, group.controller, written);
  const named =
    written && (await classNamed(sources, `${written.startsWith('\\') ? '' : group.namespace}\\${written}`));
  const controller = value.kind === 'class' ? value.code : named;
  if (!controller) return {};
  // A class without `__invoke`, such as a Livewire component, handles the request as a whole.
  const handler = (await methodOf(sources, controller, stated ?? '__invoke')) ?? (stated ? undefined : controller);
  return { handler, controller };
}
