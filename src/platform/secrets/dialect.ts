// The kind of file decides how readily a value is taken for a secret.

/**
 * - `code`: only a quoted value can be a literal.
 * - `settings`: an unquoted value is a literal too.
 * - `text`: prose, templates and program output, which quote both of those.
 * - `translations`: words under names such as `password` are the norm, so only a random value is a secret.
 * - `notebook`: JSON whose strings hold code and its output.
 */
export type Dialect = 'code' | 'settings' | 'text' | 'translations' | 'notebook';

const LOCALE = '[a-z]{2,3}(?:[-_][a-z0-9]{2,8}){0,2}';
const TRANSLATION_FOLDER = /(?:^|\/)(?:_?locales?|i18n|l10n|intl|langs?|translations?|locali[sz]ations?)\//i;
const TRANSLATION_FILE = new RegExp(
  [
    String.raw`\.(?:pot?|xlf|xliff|arb|strings|stringsdict|xcstrings|resx|resw)$`,
    String.raw`(?:^|/)(?:\w*messages|labels|strings|translations?|i18n)(?:[._-]${LOCALE})?\.(?:properties|xml|json|ya?ml)$`,
    String.raw`(?:^|/)(?:_?locales?|i18n|l10n|langs?|languages|translations?|messages)/(?:[^/]+/){0,2}[a-z]{2}(?:[-_][a-z0-9]{2,8}){0,2}(?:\.\w+$|/)`,
    String.raw`(?:^|[/.])en(?:[-_][a-z]{2})?\.(?:json|ya?ml|toml)$`,
  ].join('|'),
  'i',
);
/** Settings that no language claims, such as `.env.local`, `app.ini.j2` or `Dockerfile.prod`. */
const SETTINGS_FILE =
  /(?:^|\/)(?:\.env|dockerfile|credentials$|\.\w+rc$)|\.(?:env|ini|conf|ya?ml|properties|toml)(?:\.\w+)?$/i;

/** `role` is that of the file's language. */
export function dialectOf(path: string, role: string): Dialect {
  if (/\.ipynb$/i.test(path)) return 'notebook';
  if (TRANSLATION_FILE.test(path) || (role === 'settings' && TRANSLATION_FOLDER.test(path))) return 'translations';
  if (role === 'code' || role === 'settings') return role;
  return (role === 'unknown' || role === 'template') && SETTINGS_FILE.test(path) ? 'settings' : 'text';
}
