// The return values of well-known Python libraries. Their source is not indexed, so they are recognised by name.
import { type Expression, either, element, foreign, guess, instance, resultOf } from '../expression.ts';
import { words } from '../forms.ts';
import type { Linking } from '../language.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';

export const LIBRARY: Linking['library'] = {
  element: words(
    'get pop popleft setdefault first last create latest earliest one one_or_none scalar scalar_one scalar_one_or_none get_or_404 first_or_404 aget acreate afirst',
  ),
  same: words(
    'values copy all filter filter_by exclude order_by distinct annotate select_related prefetch_related select_for_update only defer using options where join limit offset unique scalars',
  ),
  wrappers: words('Awaitable ContextManager AbstractContextManager'),
  ownResults:
    /^(?:aiohttp|base64|datetime|decimal|hashlib|hmac|httpx|io|logging|open|os\.path|pathlib|re|requests|shutil|socket|subprocess|tempfile|time|urllib3?|uuid)\b|[cC]lient\.(?:get|post|put|patch|delete|head|options|request)$/,
  results: Object.fromEntries(words('strip lstrip rstrip lower upper format str').map((name) => [name, 'str'])),
};

/** Methods of a query whose keywords are the fields of its model. */
export const TAKES_FIELDS = /^a?(?:filter|filter_by|exclude|get|create|update|get_or_create|update_or_create)$/;

/** These take a class and return an instance of it. */
const GIVES_INSTANCE =
  /^(?:get|get_object_or_404|get_or_404|ensure_object|find_object|resolve|ForeignKey|OneToOneField)$/;
/** These take a class and return a collection of its instances. */
const GIVES_INSTANCES = /^(?:query|select|get_list_or_404|ManyToManyField)$/;

const namesClass = (node: Node | undefined): boolean =>
  (node?.type === 'identifier' || node?.type === 'attribute') && /(?:^|\.)[A-Z][A-Z\d]*[a-z]\w*$/.test(node.text);

/** Django's `Invoice.objects`, and Flask-SQLAlchemy's `Invoice.query`. A model's own manager comes first. */
export function managerOf({ first, last }: Node, member: Expression, out: Recorder): Expression | undefined {
  if (last?.text !== 'objects' && (last?.text !== 'query' || last.followedBy('('))) return undefined;
  if (!namesClass(first) && first?.text !== 'cls') return undefined;
  return either(member, foreign('', guess([instance(out.expression(first))])));
}

/** `result` is the call's value if the callee turns out to be defined in the project. */
export function libraryResult(
  name: string,
  [first]: readonly Node[],
  result: Expression,
  out: Recorder,
): Expression | undefined {
  if (!first) return undefined;
  const argument = (): Expression => out.expression(first);
  if (GIVES_INSTANCE.test(name) && namesClass(first)) return either(result, guess([instance(argument())]), result);
  if (GIVES_INSTANCES.test(name) && namesClass(first))
    return either(result, foreign('', guess([instance(argument())])));
  if (/^(?:partial|copy|deepcopy|execute|scalars|exec)$/.test(name)) return either(result, guess([argument()]));
  return /^(?:next|scalar)$/.test(name) ? either(result, element(argument())) : undefined;
}

/** FastAPI passes the result of `load` to a parameter whose default is `Depends(load)`. */
export function injectedBy(fallback: Node | undefined, out: Recorder): Expression | undefined {
  const provider = fallback?.field('function')?.text === 'Depends' ? fallback.field('arguments')?.first : undefined;
  return provider && guess([resultOf(out.expression(provider))]);
}
