// JavaScript's rules for the checks of an edit. TypeScript builds on them.
import { ancestorsOfNode, type CheckRules, escaped, nodesIn, wordSet } from '../check-rules.ts';
import type { Node } from '../node.ts';
import { STANDARD_NAMES } from './standard-names.ts';

const GLOBALS = wordSet(`${STANDARD_NAMES}
  arguments undefined globalThis bigint const intrinsic Iterator Temporal
  process Buffer BufferEncoding global require module exports setImmediate clearImmediate gc NodeJS NodeRequire NodeModule
  Deno Bun Netlify EdgeRuntime chrome browser React JSX Express App Astro ImageMetadata PageProps LayoutProps RouteContext
  jQuery JQuery google gtag dataLayer grecaptcha
  describe it test expect beforeEach afterEach beforeAll afterAll vi jest jasmine cy Cypress Chai Mocha`);
const TEST_GLOBALS =
  wordSet(`suite context specify before after setup teardown assert should expectTypeOf assertType vitest
  onTestFinished onTestFailed xit fit xtest xdescribe fdescribe fail pending spyOn spyOnProperty expectAsync QUnit page`);
/** Compile-time constants, compiler macros, and the types of Cloudflare's workers. */
const GLOBAL_PATTERN =
  /^(?:__|\$|Env$|Ai$|Fetcher$|Queue$|MessageBatch$|(?:KV|R2|D1|Cf)[A-Z]|DurableObject|ExecutionContext|ExportedHandler|Scheduled[EC]|HTMLRewriter|WebSocketPair|Cloudflare)/;
const IMPORTS_AUTOMATICALLY = /^(?:nuxt3?|nitro(?:pack)?|wxt|unimport|unplugin-auto-import)$/;
const MODULE_SYNTAX = /^(?:import|export)\b|\brequire\(|\bexports[. ]/m;
/** Nodes whose `name` is a use, or a declaration that the linker follows. */
const FOLLOWED_NAMES = /^(?:variable_declarator|generic_type|nested_type_identifier|jsx_\w+|(?:im|ex)port_specifier)$/;
const UNFOLLOWED_SIGNATURES = ['construct_signature', 'constructor_type', 'tuple_type'];

function isUnfollowedDeclaration(node: Node): boolean {
  const { type, fieldName, parent } = node;
  if (!type.endsWith('identifier') && type !== 'shorthand_property_identifier_pattern') return false;
  if (!parent) return false;
  if (parent.type === 'enum_body' || (fieldName === 'left' && parent.token('var'))) return true;
  if (/^(?:infer_type|import_alias)$/.test(parent.type)) return parent.first === node;
  if (type !== 'type_identifier' && node.within(...UNFOLLOWED_SIGNATURES)) return true;
  if (parent.type === 'nested_identifier') return node.within('internal_module', 'module')?.first?.end === parent.end;
  return fieldName === 'name' && !FOLLOWED_NAMES.test(parent.type) && !/^(?:property|private_property)_/.test(type);
}

/** The names that the file tests with `typeof`, or lists in a comment for its linter. */
function expectedGlobals({ text }: Node): string[] {
  const found = text.matchAll(/\btypeof ([\w$]+) *[!=]=|= *typeof ([\w$]+) *[&|?)]|\/\* *globals? ([^*]+)/g);
  return [...found].flatMap(([, left, right, listed]) => left ?? right ?? listed?.match(/[\w$]+/g) ?? []);
}

function definesGlobal(name: string, { path, text }: { path: string; text: string }): boolean {
  if (/\.mdx?$/.test(path)) return false;
  const word = `${escaped(name)}(?![\\w$])`;
  const has = (pattern: string, within = text): boolean => new RegExp(pattern, 'm').test(within);
  if (has(`\\b(?:window|globalThis|global|self)(?: as any\\))?(?:\\.|\\[['"]|, ['"])${word}|Global\\(['"]${word}`))
    return true;
  const isSetting = /[ej]s[lh]int/.test(path) || (/config|webpack|biome/.test(path) && !/^[a-z]/.test(name));
  if (isSetting && has(`(?<![\\w$])${word}['"]?\\s*[:,\\]]`)) return true;
  const declaration = `(?:var|let|const|function|class|interface|type|namespace|enum) ${word}`;
  const globalBlock = text.indexOf('declare global');
  if (globalBlock >= 0 && has(declaration, text.slice(globalBlock))) return true;
  if (text.includes('<script') && !/\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/.test(path)) return has(declaration);
  return /\.[jt]s$/.test(path) && !MODULE_SYNTAX.test(text) && has(`^(?:declare |async )?${declaration}`);
}

/** Whether the enclosing function tests the value's type, or tests whether it has the member. */
function mayBeNarrowed(access: Node): boolean {
  const value = escaped(access.first?.text.replace(/!$/, '').slice(0, 200) ?? '');
  const outermost = ancestorsOfNode(access).findLast(({ type }) => /function|method_definition/.test(type));
  const test = `${value} instanceof | in ${value}\\b|\\b(?:is|has|assert)\\w*(?:<.*>)?\\(${value}[,)]|${value}\\.(?:is|assert)[A-Z]\\w*\\(\\)`;
  return new RegExp(test).test((outermost ?? access.within('program') ?? access).text);
}

export function automaticImporter(packages: readonly string[]): string | undefined {
  const importer = packages.find((name) => IMPORTS_AUTOMATICALLY.test(name));
  return importer && `${importer} imports names automatically`;
}

export const checkRules: CheckRules = {
  names: {
    isBuiltIn: (name, { isTest, packages }) =>
      GLOBALS.has(name) ||
      GLOBAL_PATTERN.test(name) ||
      (isTest && TEST_GLOBALS.has(name)) ||
      (/^[A-Z]/.test(name) && packages.includes(`@types/${name.toLowerCase()}`)),
    needsDefinition: (name) =>
      // The parser's repair leaves one letter of `import('a')` in a type.
      !name.followedBy('mport(') &&
      /^(?:type_|shorthand_property_)?identifier$/.test(name.type) &&
      !/^(?:jsx_namespace_name|ambient_declaration|namespace_export)$/.test(name.parent?.type ?? '') &&
      !name.parent?.token('namespace') &&
      !name.text.includes('-') &&
      // Inside `declare module`, that module's own names are in scope.
      !name.within('with_statement', 'module'),
    alsoDeclared: (root) => [
      ...nodesIn(root).flatMap((node) => (isUnfollowedDeclaration(node) ? node.text : [])),
      ...expectedGlobals(root),
    ],
    whyUndecidable: (root, packages) =>
      MODULE_SYNTAX.test(root.text) ? automaticImporter(packages) : 'a script shares names with the others of its page',
    sharesGlobals: () => true,
    definesGlobal,
  },
  members: {
    // The linker treats a promise as its value, and a class is a function, so their members are allowed on anything.
    builtIn:
      /^(?:constructor|prototype|__\w+|to(?:Locale)?String|valueOf|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|then|catch|finally|call|apply|bind)$/,
    needsDefinition(name) {
      const access = name.parent;
      if (access?.type !== 'member_expression' && access?.type !== 'nested_type_identifier') return false;
      const isOfClass = /^(?:name|length)$/.test(name.text) && /^(?:this$|[A-Z])/.test(access.first?.text ?? '');
      return !isOfClass && !mayBeNarrowed(access);
    },
    isOpen: (declaration, use) =>
      // An enum's value is a string or a number, and has their members.
      (declaration.type === 'enum_declaration' && use.parent?.first?.text !== declaration.field('name')?.text) ||
      !!declaration.field('body')?.child('index_signature') ||
      /\b(?:assign|extend|defineProperty|defineProperties|mixin)\(\s*this\b|\bthis\[.*\] *=[^=]|\bnew Proxy\b/.test(
        declaration.text,
      ),
    addedBy: (name) =>
      new RegExp(`\\.${escaped(name)} *(?:\\?\\?|\\|\\|)?=[^=]|['"]${escaped(name)}['"]|\\.prototype[,)]`),
    isDynamic: true,
  },
  isIgnored: (lines, line) =>
    /@ts-(?:ignore|expect-error)|no-undef/.test(`${lines[line - 2]}${lines[line - 1]}`) ||
    lines.slice(0, 10).some((text) => /@ts-nocheck|eslint-disable .*no-undef/.test(text)),
};
