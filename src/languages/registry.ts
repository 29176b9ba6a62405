// Every known language, and which one a file is written in.
//
// A language is a folder whose `index.ts` exports a `Language` (`language.ts`). It knows syntax and names, and never
// reads a file. Its rules are called for the nodes of a syntax tree (`node.ts`). They tell a `Recorder` (`recorder.ts`)
// what the file defines, imports and uses, and describe values and types as expressions that all languages share
// (`expression.ts`). The indexer stores those, and `engine/graph` evaluates them by the language's `Linking`.
// A format that embeds other languages is a `Host` (`host.ts`). `forms.ts` holds rules that several languages use.

import { angularHtml, angularHtmlWithCalls, angularTemplate, angularTypeScript } from './angular/index.ts';
import { astro } from './astro/index.ts';
import { blade } from './blade/index.ts';
import { c } from './c/index.ts';
import { cpp, header } from './cpp/index.ts';
import { csharp } from './csharp/index.ts';
import { dart } from './dart/index.ts';
import { ejs } from './ejs/index.ts';
import { elixir } from './elixir/index.ts';
import { erb } from './erb/index.ts';
import { go } from './go/index.ts';
import { goTemplate, goTemplateBySyntax } from './go-template/index.ts';
import { graphql } from './graphql/index.ts';
import { groovy } from './groovy/index.ts';
import { handlebars, handlebarsHtml } from './handlebars/index.ts';
import { java } from './java/index.ts';
import { javascript } from './javascript/index.ts';
import { jinja, jinjaHtml, jinjaInFolder, nunjucks } from './jinja/index.ts';
import { kotlin } from './kotlin/index.ts';
import type { Language } from './language.ts';
import { lua } from './lua/index.ts';
import { markdown } from './markdown/index.ts';
import { notebook } from './notebook/index.ts';
import { fileNameOf } from './paths.ts';
import { php } from './php/index.ts';
import { prisma } from './prisma/index.ts';
import { protobuf } from './protobuf/index.ts';
import { python } from './python/index.ts';
import { razor } from './razor/index.ts';
import { restructuredText } from './restructuredtext/index.ts';
import { ruby } from './ruby/index.ts';
import { rust } from './rust/index.ts';
import { scala } from './scala/index.ts';
import { shell } from './shell/index.ts';
import { sql } from './sql/index.ts';
import { styles } from './styles/index.ts';
import { svelte } from './svelte/index.ts';
import { swift } from './swift/index.ts';
import { terraform } from './terraform/index.ts';
import { twig } from './twig/index.ts';
import { tsx, typescript } from './typescript/index.ts';
import { vue } from './vue/index.ts';
import { vueJavaScript, vueTypeScript } from './vue/script.ts';

const plain = (name: string, role: Language['role'], files: string): Language => ({
  name,
  role,
  files: files.split(' '),
});

/** Indentation counts in many languages that are not read, such as Haskell, Haml and Pug. */
const OTHER: Language = { name: 'Other', role: 'unknown', files: [], hasSignificantIndentation: true };

export const LANGUAGES: readonly Language[] = [
  typescript,
  tsx,
  javascript,
  python,
  go,
  rust,
  java,
  c,
  cpp,
  header,
  csharp,
  kotlin,
  scala,
  groovy,
  ruby,
  php,
  swift,
  shell,
  sql,
  protobuf,
  graphql,
  dart,
  lua,
  elixir,
  terraform,
  prisma,
  styles,
  vue,
  svelte,
  astro,
  angularTemplate,
  erb,
  jinja,
  nunjucks,
  twig,
  blade,
  razor,
  goTemplate,
  handlebars,
  ejs,
  notebook,
  markdown,
  restructuredText,
  plain(
    'Text',
    'prose',
    '.txt .text .adoc .asciidoc .org .tex readme license licence copying notice authors changelog changes',
  ),
  plain(
    'Settings',
    'settings',
    '.json .jsonc .json5 .toml .ini .cfg .cnf .conf .config .properties .xml .plist .tfvars .example ' +
      '.sample .template .dist .npmrc .yarnrc .editorconfig .gitignore .gitattributes .gitmodules .dockerignore ' +
      '.mcpignore .npmignore .mailmap .nvmrc .prettierrc .prettierignore .eslintrc go.mod requirements.txt ' +
      'dockerfile codeowners',
  ),
  { ...plain('Settings', 'settings', '.yaml .yml makefile'), hasSignificantIndentation: true },
  plain('Markup', 'data', '.html .htm .svg'),
  plain('Data', 'data', '.csv .tsv .jsonl .ndjson .log .lock .sum .map .snap .po .pot .patch .diff'),
];

/** Variants of a language, which are recognised by a file's text. The first that matches is used. */
export const VARIANTS: readonly Language[] = [
  angularHtml,
  angularTypeScript,
  vueTypeScript,
  vueJavaScript,
  goTemplateBySyntax,
  handlebarsHtml,
  jinjaHtml,
  jinjaInFolder,
  angularHtmlWithCalls,
];

const BY_FILE = new Map(LANGUAGES.flatMap((language) => language.files.map((file) => [file, language] as const)));

function languageOfScript(text: string): Language | undefined {
  const words = /^#!.*/.exec(text)?.[0].split(/[\s/!]+/) ?? [];
  const programs = words.map((word) => word.replace(/[\d.]+$/, ''));
  return programs.flatMap((name) => LANGUAGES.find(({ interpreters }) => interpreters?.includes(name)) ?? [])[0];
}

/** If the name is not recognised and the start of the text is given, the shebang line decides. */
export function languageOf(path: string, text = ''): Language {
  const name = fileNameOf(path).toLowerCase();
  const lastDot = name.lastIndexOf('.');
  const endingFrom = (dot: number): Language | undefined => (dot > 0 ? BY_FILE.get(name.slice(dot)) : undefined);
  return (
    BY_FILE.get(name) ??
    endingFrom(name.lastIndexOf('.', lastDot - 1)) ??
    endingFrom(lastDot) ??
    languageOfScript(text) ??
    OTHER
  );
}

function variantsFor(path: string): Language[] {
  const name = path.toLowerCase();
  return VARIANTS.filter(
    ({ files, folders }) => files.some((ending) => name.endsWith(ending)) && (folders?.test(name) ?? true),
  );
}

export function variantOf(path: string, text: string): Language | undefined {
  return variantsFor(path).find(({ recognises }) => recognises?.(text));
}

/** The parts of the path that the file's possible hosts depend on. */
export function hostNamesOf(path: string): string[] {
  return [languageOf(path), ...variantsFor(path)].flatMap(({ host }) => host?.nameOf?.(path) ?? []);
}
