// Says what a file is for. This is the only table of naming conventions; `files` in codelore.json overrides it.
import ignore from 'ignore';
import type { PURPOSES } from '../platform/config/sections/files.ts';
import { readProjectSettings } from '../platform/workspace/access.ts';
import { hasTestName } from './test-names.ts';

export type Purpose = (typeof PURPOSES)[number];

/** What is known of a file apart from its path. */
export interface Contents {
  role: 'code' | 'template' | 'prose' | 'settings' | 'data' | 'unknown';
  /** Whether its text is minified, or says that a program wrote it. */
  generated?: boolean;
}

export interface Classifier {
  purposeOf(path: string, contents: Contents): Purpose;
  /** Whether it belongs to an example, a fixture, a project template or vendored code. Tests in these are not the project's. */
  isSample(path: string): boolean;
  /** Whether it is a sample, or lies among tests or in a hidden folder. A manifest there does not describe the project. */
  isAuxiliary(path: string): boolean;
}

const folder = (names: string): RegExp => new RegExp(`(?:^|/)(?:${names})/`, 'i');

/** Below these folders, one named `doc`, `spec` or `samples` is part of the product. */
const BELOW_SOURCE_ROOT = /(?<=(?:^|\/)(?:src|lib|app|internal|pkg)\/).*/;
/** Below `src/main/`, folders spell a package name such as `com/example/test`. */
const PACKAGE_FOLDERS = /(?<=(?:^|\/)src\/main\/).*\//;

const VENDORED = /(?:^|\/)(?:_?vendor|third[-_]?party|node_modules|bower_components)\/|\.min\.\w+$/i;
const BUILD_OUTPUT = folder('dist');
const FIXTURES = folder('testdata|fixtures?|__fixtures__');
const TESTS = folder(String.raw`tests?|__tests?\w*__|__mocks__|e2e|[\w.-]+[-_.]tests?|tests?[-_][\w-]+|androidTest`);
const SPECS = folder('specs?|cypress');
const EXAMPLES = folder('_?examples?|samples?|demos?|bench(?:es|marks?)?|perf|playgrounds?|docs?(?:_src)?|fuzz');
const PROJECT_TEMPLATES = folder('templates?|template[-_][^/]+');
const HIDDEN = folder(String.raw`\.[^/]+`);

const LOCK_FILE = /[.-]lock\.(?:json|ya?ml)$|(?:^|\/)npm-shrinkwrap\.json$/;
const LOG =
  /(?:^|\/)(?:change(?:logs?|s)|history|news|release[-_]?notes|authors|licen[sc]es?|copying)(?:[._-][^/]*$|$|\/)/i;
const GENERATED =
  /(?:^|\/)(?:__generated__|generated)\/|\.(?:generated|gen|g|pb|designer|freezed)\.\w+$|_pb2(?:_grpc)?\.\w+$/i;
/** Matches a numbered migration, but not the code that runs migrations. */
const MIGRATION =
  /(?:^|\/)(?:migrations?|migrate|alembic)\/(?:[^/]+\/)*?(?:(?:V|Version)?\d[^/]*(?:\/[^/]+)?|versions\/[^/]+|[^/]+\.sql)$/i;
const TEMPLATE = /\.(?:haml|slim|pug|liquid|jsp|tmpl|h?eex|tera)$/i;
const HTML = /\.html?$/i;
/** Plain HTML elsewhere is mostly a saved page or a tool's report. */
const PRODUCT_PAGE = /(?:^|\/)(?:(?:src|app)\/.*|index)\.html?$/i;
const TEMPLATE_FOLDER = folder('templates?|views|_?layouts|partials|_includes');
const MARKUP = /\.(?:html?|txt|xml)$/i;
const TRANSLATION =
  /\.(?:pot?|xlf|xliff|arb|strings|stringsdict|xcstrings)$|(?:^|\/)(?:messages(?:_\w+)?\.properties|values[^/]*\/strings\.xml)$|\.[a-z]{2}(?:-\w+)?\.resx$/;
const LOCALE = '[a-z]{2}(?:[-_][A-Za-z]{2,4})?';
const IN_LOCALE = new RegExp(`(?:^|/)(?:locales?|i18n|l10n|translations?)/(?:.*[/.])?${LOCALE}(?:/|\\.\\w+$)`);
/** Such folders may also hold code for programming languages or queues, so only message tables in them count. */
const MAYBE_IN_LOCALE = new RegExp(
  `(?:^|/)(?:langs?|languages|messages)/(?:.*/)?${LOCALE}(?:/[^/]+)?\\.(?:json|ya?ml|php)$`,
);

export const isStyleSheet = (path: string): boolean => /\.(?:css|scss|sass|less)$/i.test(path);

const aboveSourceRoot = (path: string): string => path.replace(BELOW_SOURCE_ROOT, '');

function usualPurpose(fullPath: string, { role, generated }: Contents): Purpose {
  const [path, outer] = [fullPath.replace(PACKAGE_FOLDERS, ''), aboveSourceRoot(fullPath)];
  const isTranslation = [TRANSLATION, IN_LOCALE, MAYBE_IN_LOCALE].some((pattern) => pattern.test(fullPath));
  const isPage = role === 'code' ? HTML.test(path) : PRODUCT_PAGE.test(fullPath) && !generated;
  const isTemplate =
    role === 'template' || isPage || TEMPLATE.test(path) || (TEMPLATE_FOLDER.test(fullPath) && MARKUP.test(path));
  if (LOCK_FILE.test(path) || (role === 'data' && !isTranslation && !isTemplate)) return 'data';
  if (VENDORED.test(path) || BUILD_OUTPUT.test(outer)) return 'vendored';
  if (TESTS.test(path) || FIXTURES.test(path) || SPECS.test(outer) || hasTestName(path)) return 'test';
  if (isTranslation) return 'translation';
  if (isTemplate) return EXAMPLES.test(outer) ? 'example' : 'template';
  if (role !== 'code' && LOG.test(path)) return 'log';
  if (role === 'prose') return 'docs';
  if (EXAMPLES.test(outer)) return 'example';
  if (MIGRATION.test(fullPath)) return 'migration';
  if (role === 'settings') return 'settings';
  return generated || GENERATED.test(fullPath) ? 'generated' : 'source';
}

function classifierWith(stated: Partial<Record<Purpose, string[]>>): Classifier {
  // As in .gitignore, the last match wins.
  const rules = Object.entries(stated)
    .map(([purpose, patterns]) => ({ purpose, matcher: ignore({ allowRelativePaths: true }).add(patterns) }))
    .reverse();
  const statedPurpose = (path: string): Purpose | undefined =>
    rules.find(({ matcher }) => matcher.ignores(path))?.purpose as Purpose | undefined;
  const purposeOf: Classifier['purposeOf'] = (path, contents) => statedPurpose(path) ?? usualPurpose(path, contents);

  const isSample = (path: string): boolean => {
    const purpose = statedPurpose(path);
    if (purpose) return purpose === 'example' || purpose === 'vendored';
    const outer = aboveSourceRoot(path);
    const inner = path.replace(PACKAGE_FOLDERS, '');
    return (
      VENDORED.test(inner) ||
      FIXTURES.test(inner) ||
      [BUILD_OUTPUT, EXAMPLES, PROJECT_TEMPLATES].some((pattern) => pattern.test(outer))
    );
  };
  const isAuxiliary = (path: string): boolean =>
    isSample(path) || purposeOf(path, { role: 'settings' }) === 'test' || (!statedPurpose(path) && HIDDEN.test(path));
  return { purposeOf, isSample, isAuxiliary };
}

const latest = new Map<string, { settings: string; classifier: Classifier }>();

/** Reads the settings again, so call it once for many paths. The same object is returned until they change. */
export function classifierOf({ root }: { root: string }): Classifier {
  const { files } = readProjectSettings(root);
  const settings = JSON.stringify(files);
  const known = latest.get(root);
  if (known?.settings === settings) return known.classifier;
  const classifier = classifierWith(files);
  latest.set(root, { settings, classifier });
  return classifier;
}
