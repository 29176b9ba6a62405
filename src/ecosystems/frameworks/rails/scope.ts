// What the blocks around a route contribute to it: its path, its name and its controller.
import type { Code } from '../../../languages/code.ts';
import { joinPaths } from '../url-pattern.ts';

export interface Resource {
  /** The segment of its URLs. */
  path: string;
  singular: string;
  /** The name of the route to the whole collection. */
  collection: string;
  /** Empty for a singular resource, whose URLs hold no id. */
  parameter: string;
  isShallow: boolean;
}

export interface Scope {
  path: string;
  /** The parts that the names of its routes begin with. */
  names: readonly string[];
  module: string;
  controller?: string;
  action?: string;
  to?: string;
  via?: readonly string[];
  /** Regular expressions, by parameter. */
  constraints: Readonly<Record<string, string>>;
  /** The segments that stand for `new` and `edit`. */
  pathNames: Readonly<Record<string, string>>;
  only?: readonly string[];
  except?: readonly string[];
  isShallow?: boolean;
  /** The path and names without those of the resources around it, which a shallow resource's members leave out. */
  shallow: Pick<Scope, 'path' | 'names'>;
  resource?: Resource;
  /** The position within that resource. `resource` means directly in its block. */
  level?: 'resource' | 'collection' | 'member' | 'new' | 'nested';
  depth: number;
}

/** A route before its controller is looked up. */
export interface DrawnRoute {
  method: string;
  /** In Rails' notation. */
  path: string;
  constraints: Scope['constraints'];
  name?: string;
  /** As in `admin/users`. Absent for a redirect or a Rack application. */
  controller?: string;
  action?: string;
  code: Code;
}

export const ROOT: Scope = {
  path: '',
  names: [],
  module: '',
  constraints: {},
  pathNames: {},
  shallow: { path: '', names: [] },
  depth: 0,
};

/** The scope of a `collection`, `member` or `new` block, or of what is nested in a resource. */
export function within(scope: Scope, level: NonNullable<Scope['level']>): Scope {
  if (!scope.resource || scope.level !== 'resource') return scope;
  const { path, singular, parameter, isShallow } = scope.resource;
  if (level === 'collection') return { ...scope, level, path: joinPaths(scope.path, path) };
  if (level === 'new') return { ...scope, level, path: joinPaths(scope.path, path, scope.pathNames.new ?? 'new') };
  const outer = isShallow ? scope.shallow : scope;
  if (level === 'member')
    return { ...scope, level, names: outer.names, path: joinPaths(outer.path, path, parameter && `:${parameter}`) };
  const [nested, constraint] = [`${singular}_${parameter}`, scope.constraints[parameter]];
  return {
    ...scope,
    level,
    names: [...outer.names, singular],
    path: joinPaths(outer.path, path, parameter && `:${nested}`),
    constraints: constraint ? { ...scope.constraints, [nested]: constraint } : scope.constraints,
  };
}

/** The name of a route's URL helper. `own` is what the route itself contributes. */
export function routeName({ level, names, resource }: Scope, own: string): string {
  const { singular = '', collection = '' } = resource ?? {};
  const parts = {
    nested: [...names, own],
    collection: [own, ...names, collection],
    new: [own, 'new', ...names, singular],
    member: [own, ...names, singular],
    resource: [...names, singular, own],
  }[level ?? 'resource'];
  return parts.filter(Boolean).join('_').replace(/[/-]/g, '_');
}
