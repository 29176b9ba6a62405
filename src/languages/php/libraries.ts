// The members that Eloquent derives from a model's methods, and the results of its queries.
import { capitalised } from '../../core/phrases.ts';
import { wordsOf } from '../../core/words.ts';
import { type Expression, either, foreign, guess, instance } from '../expression.ts';
import { words } from '../forms.ts';
import type { Linking } from '../language.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';

/** These return one record of a model or of a query. */
const FINDERS = words(
  'first firstOrFail firstWhere firstOrCreate firstOrNew find findOrFail findOrNew sole create forceCreate updateOrCreate',
);
/** The first argument of these names a relation. */
const TAKES_RELATION =
  /^(?:with(?:Count|Exists|Sum|WhereHas)?|load(?:Missing|Count)?|(?:orW|w)here(?:Has|DoesntHave|Relation)|doesntHave)$/;
const QUERY =
  /^(?:(?:orW|w)here\w*|(?:order|group)By\w*|with(?:out)?\w*|(?:new)?[Qq]uery|select\w*|\w*[jJ]oin|latest|oldest|limit|take|skip|offset|distinct|when|unless)$/;
const RELATION = /^(?:belongsTo(?:Many)?|has(?:One|Many)(?:Through)?|morph(?:To|One|Many|ToMany|edByMany))$/;

export const LIBRARY: Linking['library'] = { element: FINDERS, same: words('get cursor lazy paginate filter values') };

const uncapitalised = (name: string): string => name.charAt(0).toLowerCase() + name.slice(1);
const camelCase = (name: string): string => name.replace(/_(\w)/g, (_, first: string) => first.toUpperCase());

/** `scopeActive` is called as `active()`; `getFullNameAttribute` and `fullName` are read as `->full_name`. */
export const ACCESSORS: Linking['accessors'] = {
  namesOf(method) {
    if (/^scope[A-Z]/.test(method)) return [uncapitalised(method.slice('scope'.length))];
    const property = uncapitalised(method.replace(/^get(\w+)Attribute$/, '$1'));
    return [`$${property}`, `$${wordsOf(property).join('_')}`];
  },
  fieldsOf(name) {
    if (!name.startsWith('$')) return [`scope${capitalised(name)}`];
    const method = camelCase(name.slice(1));
    return [...new Set([name.slice(1), method, `get${capitalised(method)}Attribute`])];
  },
};

/** A query has the scopes of its model, and is a collection of its records. */
const queryOf = (model: Expression): Expression => guess([model, foreign('', guess([instance(model)]))]);

const isScope = (method: Node | undefined): boolean =>
  method?.type === 'method_declaration' && /^scope[A-Z]/.test(method.field('name')?.text ?? '');

/** The call that makes the relation, for a method that ends in `return $this->hasMany(…)->…`. */
function relationOf(method: Node): Node | undefined {
  const last = method.field('body')?.last;
  let call = last?.type === 'return_statement' ? last.first : undefined;
  while (call?.first?.type === 'member_call_expression') call = call.first;
  const isRelation = call?.type === 'member_call_expression' && RELATION.test(call.field('name')?.text ?? '');
  return isRelation ? call : undefined;
}

/** Whether the method is also used under the names that `ACCESSORS` gives. */
export function hasOtherNames(method: Node): boolean {
  const isAttribute = /^get\w+Attribute$/.test(method.field('name')?.text ?? '');
  return isScope(method) || isAttribute || method.field('return_type')?.text === 'Attribute' || !!relationOf(method);
}

/** The result of a scope or a relation, whichever library type it declares. */
export function modelResult(method: Node, out: Recorder): Expression | undefined {
  if (isScope(method)) return queryOf(out.selfType(method));
  const relation = relationOf(method);
  const related = relation?.field('arguments')?.first?.last;
  if (related?.type !== 'class_constant_access_expression') return undefined;
  const model = out.expression(related);
  return /Many/.test(relation?.field('name')?.text ?? '') ? queryOf(model) : guess([instance(model)]);
}

/** A scope's first parameter is a query of its own model, unless it is a builder of the project's. */
export function parameterType(parameter: Node, stated: Expression | undefined, out: Recorder): Expression | undefined {
  if (parameter.parent?.first !== parameter || !isScope(parameter.parent.parent)) return stated;
  return either(...(stated ? [stated] : []), queryOf(out.selfType(parameter)));
}

/** `result` is the call's value if the method is defined in the project. */
export function queryResult(call: Node, receiver: Expression, result: Expression, out: Recorder): Expression {
  const name = call.field('name')?.text ?? '';
  const isStatic = call.type === 'scoped_call_expression';
  if (TAKES_RELATION.test(name)) {
    const given = call.field('arguments')?.children.map(({ last }) => last) ?? [];
    const listed = (/^(?:with|load)/.test(name) ? given : given.slice(0, 1)).flatMap((one) =>
      one?.type === 'array_creation_expression' ? one.children.map(({ first }) => first) : one,
    );
    // In `author.books:id`, only the first name is a relation of this model.
    for (const one of listed) if (one?.type === 'string') out.member(receiver, one.first?.matches(/^\w+/g)[0]);
  }
  if (isStatic && FINDERS.includes(name)) return either(result, guess([instance(receiver)]), result);
  if (!QUERY.test(name) && !(isStatic && name === 'all')) return result;
  return either(result, isStatic ? queryOf(receiver) : guess([receiver]), result);
}
