// Finds where a function is called or passed as an argument, and where a variable gets its value.
import { type Code, type CodeOf, findAll, nameOf, rootOf } from '../../../../languages/code.ts';
import { memoizeWeak } from '../../../../project/project.ts';
import type { Sources } from '../../framework.ts';

export interface Caller {
  call: CodeOf<'call'>;
  /** Whether the function is called there, or passed to what is called. */
  role: 'callee' | 'argument';
}

const MAX_ALIASES = 3;

async function callersThrough(sources: Sources, code: Code, depth: number): Promise<Caller[]> {
  const { parent } = code;
  if (depth > MAX_ALIASES) return [];
  if (parent?.kind === 'call') {
    if (parent.callee === code) return [{ call: parent, role: 'callee' }];
    // A plain function whose result is assigned, as in `export default plugin(routes)`, is only a wrapper.
    const isWrapper = parent.callee.kind === 'name' && parent.parent?.kind === 'assign';
    return isWrapper ? callersThrough(sources, parent, depth) : [{ call: parent, role: 'argument' }];
  }
  const definition = parent?.kind === 'assign' || parent?.kind === 'pair' ? parent : code;
  if (definition === code && code.kind !== 'function') return [];
  const callers: Caller[] = [];
  for (const use of await sources.usesOf(definition)) callers.push(...(await callersThrough(sources, use, depth + 1)));
  return [...new Map(callers.map((caller) => [caller.call, caller])).values()];
}

export const callsOf = (sources: Sources, code: CodeOf<'function'>): Promise<Caller[]> => callerFinder(sources)(code);

const callerFinder = memoizeWeak((sources: Sources) => memoizeWeak((code: Code) => callersThrough(sources, code, 0)));

/** A field that is assigned more often than this holds data, not a router or a setting. */
const MAX_ASSIGNMENTS = 3;

/** For a variable or a field that is declared without a value: what other statements and object literals give it. */
export async function assignmentsElsewhere(sources: Sources, declaration: Code): Promise<Code[]> {
  const found = await assignmentFinder(sources)(declaration);
  return found.length > MAX_ASSIGNMENTS ? [] : found;
}

const assignmentFinder = memoizeWeak((sources: Sources) =>
  memoizeWeak((declaration: Code) => findAssignments(sources, declaration)),
);

async function findAssignments(sources: Sources, declaration: Code): Promise<Code[]> {
  const name = nameOf(declaration);
  const files = new Set([declaration, ...(await sources.usesOf(declaration))].map(rootOf));
  return [...files].flatMap((file) =>
    [...findAll(file, 'assign'), ...findAll(file, 'pair')].flatMap((code) =>
      code.value && nameOf(code) === name && (code.kind === 'assign' || declaration.parent?.kind === 'class')
        ? [code.value]
        : [],
    ),
  );
}

/** The classes that extend it, at any distance. */
export async function subclassesOf(sources: Sources, base: CodeOf<'class'>): Promise<CodeOf<'class'>[]> {
  const found = new Set([base]);
  for (const type of found)
    for (const use of await sources.usesOf(type))
      if (use.parent?.kind === 'class' && use.parent.bases.includes(use)) found.add(use.parent);
  return [...found].slice(1);
}
