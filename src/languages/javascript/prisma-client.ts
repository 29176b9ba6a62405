// Prisma's client is generated, so `prisma.user.findMany({ where: { email } })` is linked to the schema instead.
import { argumentOf, type Expression, either, foreign, globalValue, guess, instance, object } from '../expression.ts';
import { words } from '../forms.ts';
import type { Node } from '../node.ts';
import { modelName } from '../prisma/client.ts';
import type { Recorder } from '../recorder.ts';

/** Operations whose names only Prisma uses. */
const OWN_OPERATION = /^(?:find(?:Unique|First)(?:OrThrow)?|findMany|createMany\w*)$/;
const COMMON_OPERATION = /^(?:create|upsert|(?:update|delete)(?:Many)?|count|aggregate|groupBy)$/;
const CLIENT = /(?:prisma\w*|\b(?:db|tx|trx|client|transaction))$/i;
/** The options whose keys are the model's fields. */
const FIELD_OPTIONS = words('where data select include omit orderBy create update cursor');

/** Returns the model if the node is the `prisma.user` part of a query. */
export function modelOf(node: Node | undefined): Expression | undefined {
  const outer = node?.parent;
  if (node?.type !== 'member_expression' || outer?.type !== 'member_expression' || outer.fieldName !== 'function')
    return undefined;
  const operation = outer.last?.text ?? '';
  const isQuery =
    OWN_OPERATION.test(operation) ||
    (COMMON_OPERATION.test(operation) && CLIENT.test(node.first?.text.slice(-40) ?? ''));
  return isQuery ? globalValue(modelName(node.last?.text ?? '')) : undefined;
}

/** `result` is the call's value if the callee turns out to be defined in the project. */
export function queryResult(call: Node, result: Expression, out: Recorder): Expression | undefined {
  const model = modelOf(call.first?.first);
  if (!model) return undefined;
  const [row, operation] = [guess([instance(model)]), call.first?.last?.text ?? ''];
  const options = object(FIELD_OPTIONS.map((name) => [name, instance(model)]));
  // If the method is defined in the project, its own parameter types are preferred.
  const [first] = call.field('arguments')?.children ?? [];
  if (first?.type === 'object') out.expect(first, either(argumentOf(out.expression(call.first), 0), options));
  if (operation === 'findMany') return either(result, foreign('Array', row));
  return /^(?:find\w+|create|update|upsert|delete)$/.test(operation) ? either(result, row, result) : undefined;
}
