// Django reads `settings.X` from a module that is chosen at run time, so the constants of every settings module are
// made visible to the whole project.
import { type Expression, foreign, globalName, globalValue } from '../expression.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';

const SETTING = /^[A-Z][A-Z\d_]*$/;
/** Only a settings module sets one of these, or imports everything from another. */
const IS_SETTINGS =
  /^(?:(?:INSTALLED_APPS|MIDDLEWARE|DATABASES|ROOT_URLCONF|ALLOWED_HOSTS|AUTH_USER_MODEL)\s*\+?=|from [\w.]*(?:settings[\w.]*|\.base|\.common) import \*)/m;

const settingName = (name: string): string => globalName(`setting ${name}`);

export const settingNamed = (name: string): Expression | undefined =>
  SETTING.test(name) ? globalValue(settingName(name)) : undefined;

export const isSettings = (node: Node | undefined): boolean =>
  (node?.type === 'identifier' || node?.type === 'attribute') && /(?:^|[._])settings$/.test(node.text);

/** The names that are assigned outside any function or class. */
function assignedIn(node: Node): Node[] {
  if (node.type === 'assignment') return node.first?.type === 'identifier' ? [node.first] : [];
  return /^module$|_statement$|_clause$|^block$/.test(node.type) ? node.children.flatMap(assignedIn) : [];
}

export function exportSettings(module: Node, out: Recorder): void {
  if (!IS_SETTINGS.test(module.text)) return;
  for (const name of new Set(assignedIn(module).map(({ text }) => text)))
    if (SETTING.test(name)) out.export(settingName(name), out.lookUp(module, name));
}

/** Records the uses in `getattr(settings, 'X')` and in a test's `override_settings(X=…)`. */
export function useSettings(called: string, args: readonly Node[], out: Recorder): void {
  const [first, second] = args;
  const isRead = /^(?:get|has)attr$/.test(called) && isSettings(first);
  const names = isRead ? second?.all('string_content') : called === 'override_settings' && args.map((arg) => arg.first);
  for (const name of names || []) {
    const setting = name && settingNamed(name.text);
    if (setting) out.member(foreign(), name, undefined, setting);
  }
}
