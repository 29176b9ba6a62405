// go.mod and go.work.
import type { Dependency, ManifestContent, ManifestFormat } from '../manifest.ts';

interface Directive {
  verb: string;
  words: string[];
  comment: string;
}

export interface GoManifest extends ManifestContent {
  /** The local folders that replace modules, by module path. */
  replacements: Map<string, string>;
}

/** Each use of a directive, whether it stands alone or in a block. */
function parseDirectives(source: string): Directive[] {
  const directives: Directive[] = [];
  let block: string | undefined;
  for (const line of source.split('\n')) {
    const tokens: string[] = line.match(/\/\/.*|"[^"]*"|`[^`]*`|[()]|=>|(?:(?!\/\/|=>)[^\s()])+/g) ?? [];
    const comment = tokens.at(-1)?.startsWith('//') ? (tokens.pop() ?? '') : '';
    const unquoted = tokens.map((token) => token.replace(/^["`]|["`]$/g, ''));
    const [verb = '', ...words] = block ? [block, ...unquoted] : unquoted;
    if (tokens[0] === ')') block = undefined;
    else if (words[0] === '(') block = words[1] === ')' ? undefined : verb;
    else if (words.length > 0) directives.push({ verb, words, comment });
  }
  return directives;
}

function read(source: string): GoManifest {
  const directives = parseDirectives(source);
  const all = (wanted: string): Directive[] => directives.filter(({ verb }) => verb === wanted);
  const replacements = all('replace').flatMap(({ words }): [string, string][] => {
    const target = words[words.indexOf('=>') + 1] ?? '';
    return target.startsWith('.') ? [[words[0] ?? '', target]] : [];
  });
  return {
    name: all('module')[0]?.words[0],
    dependencies: all('require').map(({ words: [name = '', version], comment }): Dependency => {
      return { name, version, dev: false, ...(/^\/\/ ?indirect\b/.test(comment) && { indirect: true }) };
    }),
    members: all('use').flatMap(({ words }) => words),
    replacements: new Map(replacements),
  };
}

export const goMod = {
  file: /^go\.mod$/,
  read(source: string): GoManifest {
    const manifest = read(source);
    if (!manifest.name) throw new Error('it names no module');
    return manifest;
  },
} satisfies ManifestFormat;

export const goWork = { file: /^go\.work$/, read } satisfies ManifestFormat;
