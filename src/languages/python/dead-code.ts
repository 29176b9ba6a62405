// The ways in which Python code is used implicitly, and which imports run on loading.
import { isData, isType } from '../../core/definitions.ts';
import { anyOf, type DeadCodeRules, type Suspect, TOOLING_FOLDERS, type TopLevelImport } from '../dead-code-rules.ts';
import { foldersAbove, joinPath, parentOf } from '../paths.ts';

const NEVER_ON_IMPORT = /^\s*(?:el)?if\s+(?:(?:\w+\.)?TYPE_CHECKING|False|MYPY|__name__\s*==\s*["']__main__["'])\s*:/;

const CALLED_ON_ANY_OBJECT = String.raw`_[a-z]\w*_ _asdict read\w* writ\w+ close flush seek\w* tell fileno isatty keys items
  values get send throw filter process_\w+`;
/** Methods that Django and its common extensions call on models. */
const CALLED_ON_MODELS = String.raw`a?save(?:_base)? a?delete a?refresh_from_db from_db check (?:full_)?clean clean_fields
  validate_(?:unique|constraints) \w+_error_message get_(?:absolute_url|constraints|deferred_fields|\w+_display) natural_key
  serializable_value prepare_database_save _history_\w+ has_\w+_permission`;

/** Frameworks find classes by their bases, and read settings, `Meta` and `Config` by name. */
function isUsedImplicitly({ definition: { kind, parent }, definitions, isExported, hasOutsideBase }: Suspect): boolean {
  if (isType(kind)) return parent >= 0 || hasOutsideBase();
  const type = kind === 'method' ? definitions[parent] : undefined;
  return type ? type.parent >= 0 : isData(kind) && isExported;
}

function runsOnLoad({ path, lines, line, importedPaths, isWholeModule }: TopLevelImport): boolean {
  // `import shop.cart` inside `shop` names a package that is loading already, and takes nothing from it.
  const isOwnPackage = importedPaths.every(
    (imported) => imported.endsWith('__init__.py') && path.startsWith(imported.slice(0, -'__init__.py'.length)),
  );
  const isWildcard = /\bimport\s+\*/.test(lines[line - 1] ?? '');
  if (isOwnPackage && !isWildcard && isWholeModule) return false;
  let indent = Number.POSITIVE_INFINITY;
  for (let index = line - 1; index >= 0 && indent > 0; index--) {
    const text = lines[index] ?? '';
    const own = text.search(/\S/);
    if (own < 0 || own >= indent || text[own] === '#') continue;
    if (NEVER_ON_IMPORT.test(text)) return false;
    indent = own;
  }
  return true;
}

export const deadCode: DeadCodeRules = {
  complete: true,
  privacy: 'none',
  api: 'entries',
  reflects: 'all',
  computesAnyName: true,
  duckTyped: true,
  overriding: 'any',
  untypedVariables: true,
  classBodyScope: true,
  declarationFiles: /\.pyi$/,
  loadedByPath: new RegExp(
    `${TOOLING_FOLDERS}|(?:^|/)(?:templatetags|versions|settings|dags|pages|spiders)/` +
      String.raw`|(?:^|/)(?:__\w+__|\w+file|\w+[._]conf(?:ig)?|conf|gunicorn\w*|setup|manage|main|app|server|handler|lambda_function|wsgi|asgi|settings|urls|admin|apps|models|tasks|env|sitecustomize)\.py$`,
  ),
  // A setting such as `BASE_DIR` names the root of other paths, and loads nothing.
  loadsFolder:
    /^(?!(?:BASE|ROOT|PROJECT|SITE|APPS)_(?:DIR|ROOT|PATH)\b).*?\b(?:iter_modules|walk_packages|listdir|scandir|iterdir|r?glob|__file__)\b/,
  protocolMembers: anyOf(`${CALLED_ON_ANY_OBJECT} ${CALLED_ON_MODELS}`),
  knownBases: /^django\.db\.models\.Model$/,
  hostNames: /^(?:create_app|make_app|lambda_handler|handler|setup|load_\w+_extension)$/,
  dottedModules: true,
  packages: { file: /(?:^|\/)__init__\.pyi?$/, exportList: '__all__' },
  // A Django site, unlike a reusable app, has a package with a web server's entry point beside its `manage.py`.
  isInProgram: ({ path }, hasFile) =>
    foldersAbove(path).some(
      (folder) => hasFile(joinPath(folder, 'wsgi.py')) && hasFile(joinPath(parentOf(folder), 'manage.py')),
    ),
  isUsedImplicitly,
  runsOnLoad,
};
