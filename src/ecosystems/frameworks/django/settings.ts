// The project's own classes and functions that settings name by a dotted path, and that Django runs for any request.
import { type Code, findAll, nameOf } from '../../../languages/code.ts';
import type { RouteDeclaration, Sources } from '../framework.ts';
import { Evaluation } from '../shared/evaluation/index.ts';

const MIDDLEWARE_HOOK = /^(?:__a?call__|process_(?:request|view|response|exception|template_response))$/;
/** These name authentication backends, context processors, permissions, paginators and the like. */
const OTHER_SETTINGS = ['AUTHENTICATION_BACKENDS', 'TEMPLATES', 'REST_FRAMEWORK'];

/** The entries are taken from every statement that adds to the settings, in any settings module. */
async function namedIn(sources: Sources, names: readonly string[]): Promise<Code[]> {
  const found = new Set<Code>();
  for (const settings of await sources.filesWith(names, new RegExp(`^\\s*(?:${names.join('|')})\\b`, 'm'))) {
    const statements = [
      ...findAll(settings, 'assign').filter((code) => names.includes(nameOf(code))),
      ...findAll(settings, 'call').filter(
        ({ callee }) => callee.kind === 'member' && names.includes(nameOf(callee.of)) && callee.name === 'insert',
      ),
    ];
    for (const { text } of statements.flatMap((code) => findAll(code, 'text'))) {
      const [, module = '', name = ''] = /^(.+)\.(\w+)$/.exec(text) ?? [];
      const code = module && (await sources.file(sources.modulePath(module, settings.path) ?? ''));
      const value = code && (await new Evaluation(sources).member({ kind: 'file', code }, name));
      if (value && (value.kind === 'class' || value.kind === 'function')) found.add(value.code);
    }
  }
  return [...found];
}

function hooksOf(middleware: Code): Code[] {
  const hooks = findAll(middleware, 'function').filter(
    ({ name }) => middleware.kind === 'function' || MIDDLEWARE_HOOK.test(name),
  );
  return hooks.length > 0 ? hooks : [middleware];
}

export async function runForEveryRequest(
  sources: Sources,
): Promise<Pick<RouteDeclaration, 'middleware' | 'afterwards'>> {
  return {
    middleware: (await namedIn(sources, ['MIDDLEWARE'])).flatMap(hooksOf),
    afterwards: await namedIn(sources, OTHER_SETTINGS),
  };
}
