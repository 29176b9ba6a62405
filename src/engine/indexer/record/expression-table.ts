// Turns a recording's expressions into stored expressions, now that every scope of the file is known.
import { type Expression, guess, OP, type Op, UNKNOWN } from '../../../languages/expression.ts';
import type { Linking } from '../../../languages/language.ts';
import type { Node } from '../../../languages/node.ts';
import { NAMED_OPS, OP_BITS } from '../links.ts';
import { NOT_STORED, type Placed, type Recording } from './recording.ts';
import type { Found } from './scopes.ts';

/** A chain of variables this long is not followed to its start. */
const MAX_DEPTH = 300;

export class ExpressionTable {
  readonly expressions: number[] = [OP.unknown, 0];
  readonly names: string[] = [];
  readonly #nameIds = new Map<string, number>();
  /** For the expressions that a language may share between files. The others hold their own id, which is faster. */
  readonly #ids = new Map<Expression, number>();
  /** Expressions with at most one operand repeat a great deal, and are stored once. */
  readonly #small = new Map<number, Map<number, number>>();
  readonly #recording: Recording;
  readonly #linking: Linking;
  #depth = 0;

  constructor(recording: Recording, linking: Linking) {
    this.#recording = recording;
    this.#linking = linking;
  }

  nameId(name: string): number {
    let id = this.#nameIds.get(name);
    if (id === undefined) {
      id = this.names.push(name) - 1;
      this.#nameIds.set(name, id);
    }
    return id;
  }

  idOf(expression: Expression): number {
    if (expression.op === OP.unknown) return 0;
    const known = (expression as Placed).id ?? this.#ids.get(expression) ?? NOT_STORED;
    if (known !== NOT_STORED) return known;
    if (this.#depth > MAX_DEPTH) return 0;
    // Literals are the most common expressions, and need not be remembered.
    if (expression.op === OP.foreign && expression.operands.length === 0) return this.#convert(expression as Placed);
    // An expression that depends on itself, as in `node = node.next`, is unknown within itself.
    this.#remember(expression, 0);
    this.#depth++;
    const expressionId = this.#convert(expression as Placed);
    this.#depth--;
    this.#remember(expression, expressionId);
    return expressionId;
  }

  #remember(expression: Expression, id: number): void {
    if ('id' in expression) expression.id = id;
    else this.#ids.set(expression, id);
  }

  /** `found` is what the file's scopes have for the name, if anything. */
  idOfName(use: Placed, found: Found | undefined): number {
    const { scopes, hasImplicit } = this.#recording;
    const plain = this.#plainName(use, found);
    if (!hasImplicit || use.isType) return plain;
    const members: number[] = [];
    for (const holder of scopes.implicitAt(use.node, found?.scope))
      members.push(this.#write(OP.member, this.nameId(String(use.label)), [this.idOf(holder)]));
    return members.length > 0 ? this.#write(OP.either, 0, [...members, plain]) : plain;
  }

  #plainName(use: Placed, found: Found | undefined): number {
    const { scopes, drafts } = this.#recording;
    const type =
      this.#linking.implicitSelf && (!found || found.scope === scopes.file)
        ? drafts.typeAt(use.outside ?? use.node)
        : undefined;
    if (found && !type) return this.idOf(found.value);
    const operands = type
      ? [this.#write(OP.definition, type.index, []), ...(found ? [this.idOf(found.value)] : [])]
      : [];
    return this.#write(use.isType ? OP.freeType : OP.free, this.nameId(String(use.label)), operands);
  }

  #expectedOf(node: Node): Expression | undefined {
    const { expectations: expected } = this.#recording;
    // Parentheses and the like pass an expectation on to their only child.
    return expected.get(node) ?? (node.parent?.children.length === 1 ? expected.get(node.parent) : undefined);
  }

  #convert(expression: Placed): number {
    const { op, label, node, operands } = expression;
    const { scopes, drafts } = this.#recording;
    switch (op) {
      case OP.name:
        return this.idOfName(expression, scopes.find(node, String(label), expression.skipVariables ?? false));
      case OP.definition:
        return this.#write(op, expression.draft?.index ?? -1, []);
      case OP.self:
      case OP.selfType:
      case OP.super: {
        const type = drafts.typeAt(node);
        return type ? this.#write(op, type.index, []) : 0;
      }
      case OP.parameter: {
        const expected = this.#expectedOf(node);
        return expected ? this.#write(op, Number(label), [this.idOf(expected)]) : 0;
      }
      case OP.expected:
        return this.idOf(this.#expectedOf(node) ?? UNKNOWN);
      case OP.key:
      case OP.element: {
        const of = this.idOf(operands[0] ?? UNKNOWN);
        return of && this.#write(op, op === OP.key ? this.nameId(String(label)) : Number(label), [of]);
      }
      case OP.function: {
        if (!expression.scope?.function) return this.#write(op, Number(label), operands.map(this.idOf, this));
        const { result, returned } = expression.scope.function;
        return this.#write(op, Number(label), [this.idOf(result ?? guess(returned)), ...operands.map(this.idOf, this)]);
      }
      default:
        return this.#write(
          op,
          NAMED_OPS.has(op) ? this.nameId(String(label)) : Number(label) || 0,
          operands.map(this.idOf, this),
        );
    }
  }

  #write(op: Op, label: number, operands: readonly number[]): number {
    const head = op | (operands.length << OP_BITS);
    const expressionId = this.expressions.length;
    if (operands.length < 2) {
      const key = (label << (OP_BITS + 1)) | head;
      const byOperand = this.#small.get(key) ?? new Map<number, number>();
      const known = byOperand.get(operands[0] ?? 0);
      if (known !== undefined) return known;
      this.#small.set(key, byOperand.set(operands[0] ?? 0, expressionId));
    }
    this.expressions.push(head, label);
    for (const operand of operands) this.expressions.push(operand);
    return expressionId;
  }
}
