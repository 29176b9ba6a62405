// The functions that Flask runs around a view, such as those decorated with `before_request`.
import { type Code, findAll, nameOf } from '../../../languages/code.ts';
import type { RouteDeclaration, Sources } from '../framework.ts';
import { Evaluation } from '../shared/evaluation/index.ts';
import { type RouterStyle, routerOf } from '../shared/routers.ts';
import { argumentsOf } from '../shared/values.ts';

const HOOK =
  /\b(?:(?:before|after|teardown)_(?:app_)?request|(?:app_)?(?:context_processor|errorhandler|url_value_preprocessor))\b/;

interface Hook {
  code: Code;
  isBefore: boolean;
  /** Empty for a hook of the whole application. */
  blueprint: string;
}

async function hooksIn(sources: Sources, style: RouterStyle): Promise<Hook[]> {
  const hooks: Hook[] = [];
  for (const file of await sources.filesWith(['request', 'processor', 'preprocessor', 'errorhandler'], HOOK))
    for (const member of findAll(file, 'member').filter(({ name }) => HOOK.test(name))) {
      const evaluation = new Evaluation(sources);
      const call = member.parent?.kind === 'call' ? member.parent : undefined;
      const holder = (call ?? member).parent;
      const isDecorator = holder?.kind === 'function' && holder.decorators.includes(call ?? member);
      const hook = await evaluation.value(isDecorator ? { code: holder } : argumentsOf(call)[0]);
      const router = await routerOf(evaluation, style, await evaluation.value({ code: member.of }));
      if (hook.kind !== 'function' || (!router && nameOf(member.of) !== 'app')) continue;
      const isOwn = router?.needsMount && !member.name.includes('app_');
      const blueprint = isOwn ? await evaluation.text(router.made[0]?.args[0]) : '';
      hooks.push({ code: hook.code, isBefore: /^before|preprocessor$/.test(member.name), blueprint });
    }
  return hooks;
}

export async function withHooks(
  sources: Sources,
  style: RouterStyle,
  routes: RouteDeclaration[],
): Promise<RouteDeclaration[]> {
  const hooks = await hooksIn(sources, style);
  return routes.map((route) => {
    const own = hooks.filter(({ blueprint }) => !blueprint || route.name?.startsWith(`${blueprint}.`));
    return {
      ...route,
      middleware: [...own.flatMap(({ code, isBefore }) => (isBefore ? code : [])), ...(route.middleware ?? [])],
      afterwards: own.flatMap(({ code, isBefore }) => (isBefore ? [] : code)),
    };
  });
}
