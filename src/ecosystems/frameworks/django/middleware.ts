// The project's own entries in the `MIDDLEWARE` setting, which run for every request.
import { type Code, findAll, nameOf } from '../../../languages/code.ts';
import type { Sources } from '../framework.ts';
import { Evaluation } from '../shared/evaluation/index.ts';

const HOOK = /^(?:__a?call__|process_(?:request|view|response|exception|template_response))$/;

/** The entries are taken from every statement that adds to the setting, in any settings module. */
export async function middlewareIn(sources: Sources): Promise<Code[]> {
  const found = new Set<Code>();
  for (const settings of await sources.filesWith(['MIDDLEWARE'], /^\s*MIDDLEWARE\b/m)) {
    const statements = [
      ...findAll(settings, 'assign').filter((code) => nameOf(code) === 'MIDDLEWARE'),
      ...findAll(settings, 'call').filter(
        ({ callee }) => callee.kind === 'member' && nameOf(callee.of) === 'MIDDLEWARE' && callee.name === 'insert',
      ),
    ];
    for (const { text } of statements.flatMap((code) => findAll(code, 'text'))) {
      const [, module = '', name = ''] = /^(.+)\.(\w+)$/.exec(text) ?? [];
      const code = module && (await sources.file(sources.modulePath(module, settings.path) ?? ''));
      const value = code && (await new Evaluation(sources).member({ kind: 'file', code }, name));
      if (!value || (value.kind !== 'class' && value.kind !== 'function')) continue;
      const hooks = findAll(value.code, 'function').filter((one) => value.kind === 'function' || HOOK.test(one.name));
      for (const one of hooks.length > 0 ? hooks : [value.code]) found.add(one);
    }
  }
  return [...found];
}
