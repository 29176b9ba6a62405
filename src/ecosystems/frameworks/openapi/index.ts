// Servers that take their routes from an OpenAPI description and call the function that an operation's id names:
// Connexion, express-openapi, express-openapi-validator, openapi-backend and fastify-openapi-glue.
import { prefer } from '../../../core/prefer.ts';
import { squash } from '../../../core/words.ts';
import { type Code, descendantsOf, findAll, nameOf } from '../../../languages/code.ts';
import type { Framework, RouteDeclaration, Sources } from '../framework.ts';
import { Evaluation } from '../shared/evaluation/index.ts';
import { handlerOf } from '../shared/handlers.ts';
import { type Operation, operationsIn } from '../shared/openapi.ts';
import { argument, argumentsOf } from '../shared/values.ts';
import { joinPaths } from '../url-pattern.ts';

/** A description that only documents or validates a server, or that a client was made from, declares no routes. */
const SIGN = {
  files: /\.(?:py|[cm]?[jt]s)$/,
  identifiers: ['connexion', 'openapi'],
  pattern:
    /^(?:import|from) connexion\b|["'](?:express-openapi|openapi-backend|fastify-openapi-glue)["']|\boperationHandlers\s*:/m,
};

/** The one function with the operation's name, in the module that it states or else nearest to the server. */
async function functionFor(sources: Sources, { id, module }: Operation, server: Code): Promise<Code | undefined> {
  const parts = [module ?? '', id].join('.').split(/[./:]/).filter(Boolean);
  const name = parts.pop() ?? '';
  const isPython = server.path.endsWith('.py');
  const files = (await sources.filesWith(name.split(/\W/), new RegExp(name.replace(/\W/g, '.?')))).filter(
    ({ path }) => path.endsWith('.py') === isPython,
  );
  const evaluation = new Evaluation(sources);
  const found = new Set<Code>();
  for (const file of files)
    for (const code of descendantsOf(file)) {
      if (!/^(?:function|assign|pair)$/.test(code.kind) || squash(nameOf(code)) !== squash(name)) continue;
      const value = await evaluation.value({ code: code.kind === 'pair' ? code.value : code });
      const handler = await handlerOf(evaluation, value, 0, true);
      if (handler) found.add(handler.code);
    }
  const modulePath = `/${parts.join('/')}`;
  const inModule = ({ path }: Code): boolean =>
    `/${path}`.replace(/(?:\/(?:index|__init__))?\.\w+$/, '').endsWith(modulePath);
  const folder = server.path.replace(/[^/]*$/, '');
  const [only, other] = prefer(
    [...found].filter((code) => parts.length === 0 || inModule(code)),
    ({ path }) => path.startsWith(folder),
  );
  return other ? undefined : only;
}

async function routes(sources: Sources): Promise<RouteDeclaration[]> {
  const servers = await sources.filesWith(SIGN.identifiers, SIGN.pattern);
  const found: RouteDeclaration[] = [];
  for (const operation of await operationsIn(sources)) {
    const { method, path, declaredAt } = operation;
    const fileName = declaredAt.path.replace(/.*\//, '');
    const naming = servers.filter((file) => findAll(file, 'text').some(({ text }) => text.endsWith(fileName)));
    const [server] = prefer(naming, (file) => declaredAt.path.startsWith(file.path.replace(/[^/]*$/, '')));
    const loader = server ?? servers[0];
    if (!loader) break;
    const call = findAll(loader, 'call').find(
      (one) => nameOf(one) === 'add_api' && findAll(one, 'text').some(({ text }) => text.endsWith(fileName)),
    );
    const stated = argument(argumentsOf(call), undefined, 'base_path');
    const base = stated ? await new Evaluation(sources).text(stated) : operation.base;
    const handler = await functionFor(sources, operation, loader);
    found.push({ method, path: joinPaths(base, path), handler, declaredAt });
  }
  // If none of a description's operations is implemented, it describes another service.
  const served = new Set(found.filter(({ handler }) => handler).map(({ declaredAt }) => declaredAt.path));
  return found.filter(({ declaredAt }) => served.has(declaredAt.path));
}

export const openapi: Framework = { name: 'OpenAPI', sign: SIGN, routing: { precedence: 'specific', routes } };
