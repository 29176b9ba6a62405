// Uses in templates: for a seeded sample of the functions that templates use, how many of those uses are edges.
// node bench/templates.mjs [--seed N] [--show] DIR...      Needs a build.
// Each DIR is a checkout of a Svelte, Angular, Rails, Django or Laravel application.
//
// The expected uses come from patterns and not from the index: a function's name in the code of a tag, outside strings
// and comments, and after a dot or an arrow if it is a method.
// `--show` prints each miss, each sure edge, and each edge that the patterns do not expect, for reading.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { scratchFolder } from './checkout.mjs';

const SAMPLE = 30;
const STACKS = [
  {
    templates: /\.svelte$/,
    sources: /^(?!.*\.(?:test|spec)\.).*\.(?:svelte|[jt]s)$/,
    definition: /^\s*(?:export )?(?:async )?function (\w+)/,
    skipped: /<(script|style)\b[\s\S]*?<\/\1>|<!--[\s\S]*?-->/g,
    code: /\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}/g,
    isMember: () => false,
    use: (name) => `(?<![\\w$.])${name}\\b(?!:)`,
  },
  {
    templates: /\.component\.html$/,
    sources: /^(?!.*\.spec\.).*\.ts$/,
    definition: /^ {2,4}(?:public |override |async )*(?!if|for|while|switch)(\w+)\(.*\{$/,
    skipped: /<!--[\s\S]*?-->/g,
    code: /\{\{[\s\S]*?\}\}|(?<=(?:[\])]|\*\w+)=")[^"]*|@(?:if|for|switch) ?\(.*/g,
    isMember: () => true,
    use: (name) => `\\b${name}\\(`,
  },
  {
    templates: /\.erb$/,
    sources: /^(?:app|lib)\/.*\.rb$/,
    definition: /^\s*def (?:self\.)?(\w+[?!]?)(?![\w=.])/,
    code: /<%(?![#%])[\s\S]*?%>/g,
    isMember: (path) => !/\/(?:helpers|controllers)\//.test(path),
    use: (name, isMember) =>
      `${isMember ? '(?<=\\.)' : '(?<![\\w@:.])'}${name.replace('?', '\\?')}(?![\\w?!:]| *=[^=~>])`,
    declares: (name) => `\\|[\\w, ]*\\b${name}\\b[\\w, ]*\\||[^.@\\w]${name} *=[^=]`,
  },
  {
    templates: /templates\/.*\.html$/,
    sources: /^(?!.*\b(?:tests?|migrations)\b).*\.py$/,
    definition: /^\s*def (\w+)/,
    code: /\{[{%].*?[%}]\}/gs,
    isMember: (_, line) => line.startsWith(' '),
    use: (name, isMember) => `(?<=${isMember ? '\\.' : '\\| ?|\\{%-? *'})${name}\\b(?!=)`,
  },
  {
    templates: /\.blade\.php$/,
    sources: /^app\/.*\.php$/,
    definition: /^\s*(?:(?:public|static) )*function (\w+)/,
    code: /\{\{(?!--)[\s\S]*?\}\}|\{!![\s\S]*?!!\}|@php[\s\S]*?@endphp|<\?php[\s\S]*?\?>|\B@\w+ ?\((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*\)/g,
    isMember: (_, line) => !line.startsWith('function'),
    use: (name, isMember) => `${isMember ? '(?<=->|::)' : '(?<![\\w$@>:])'}${name}\\(`,
  },
];

const options = { seed: { type: 'string', default: '16' }, show: { type: 'boolean' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
process.env.CODELORE_HOME = scratchFolder('home');
process.env.CODELORE_OFFLINE = '1';
const { open } = await import('../dist/js/index.js');

const blank = (text) => text.replace(/[^\n]/g, ' ');
const rank = (name) => createHash('sha256').update(`${values.seed} ${name}`).digest('hex');

/** The lines of a template with everything but its code made blank. */
function codeLines(written, { code: pattern, skipped }) {
  const text = skipped ? written.replace(skipped, blank) : written;
  let code = '';
  for (const { 0: tag, index } of text.matchAll(pattern))
    code += blank(text.slice(code.length, index)) + tag.replace(/'[^'\n]*'|"(?:[^"#\n]|#(?!\{))*"|(?<=\s)# .*/g, blank);
  return code.split('\n');
}

for (const root of positionals) {
  const paths = execFileSync('git', ['ls-files'], { cwd: root, encoding: 'utf8', maxBuffer: 1e8 }).split('\n');
  const matching = (pattern) => paths.filter((path) => pattern.test(path));
  const read = (path) => readFileSync(join(root, path), 'utf8');
  const [stack] = STACKS.toSorted((a, b) => matching(b.templates).length - matching(a.templates).length);
  const lines = matching(stack.templates).flatMap((path) =>
    codeLines(read(path), stack).map((code, index) => ({ place: `${path}:${index + 1}`, code })),
  );
  // A component's script is no part of its template.
  const inTemplates = new Set(lines.flatMap(({ place, code }) => (!stack.skipped || code.trim() ? place : [])));
  const definitions = new Map();
  for (const path of matching(stack.sources))
    for (const [index, line] of read(path).split('\n').entries()) {
      const name = stack.definition.exec(line)?.[1];
      if (name)
        definitions.set(name, [
          ...(definitions.get(name) ?? []),
          { target: `${path}:${index + 1}`, isMember: stack.isMember(path, line) },
        ]);
    }
  // A name with one definition needs no judgement about which of them a use means.
  const sample = [...definitions]
    .filter(([, places]) => places.length === 1)
    .map(([name, [{ target, isMember }]]) => ({
      name,
      target,
      isMember,
      pattern: new RegExp(stack.use(name, isMember)),
    }))
    .map((one) => ({ ...one, uses: lines.filter(({ code }) => one.pattern.test(code)) }))
    .filter(({ uses }) => uses.length > 0)
    // Where templates also give the name to a variable, a pattern cannot tell its uses.
    .filter(
      ({ name, isMember, uses }) =>
        isMember || !stack.declares || !uses.some(({ code }) => new RegExp(stack.declares(name)).test(code)),
    )
    .sort((a, b) => rank(a.name).localeCompare(rank(b.name)))
    .slice(0, SAMPLE);

  const lore = await open(root);
  await lore.index({ vectors: false });
  const totals = { functions: sample.length, uses: 0, exact: 0, likely: 0, possible: 0, missed: 0, unexpected: 0 };
  for (const { name, target, uses } of sample) {
    const { edges } = await lore.trace({ target, direction: 'references', limit: 1000 });
    const found = new Map(
      edges
        .filter(({ site }) => inTemplates.has(`${site.path}:${site.line}`))
        .map((edge) => [`${edge.site.path}:${edge.site.line}`, edge]),
    );
    if (values.show) console.log(`${name} ${target}: ${uses.length} uses`);
    for (const { place, code } of uses) {
      totals.uses++;
      const outcome = found.get(place)?.certainty ?? 'missed';
      totals[outcome]++;
      found.delete(place);
      if (values.show && outcome !== 'possible')
        console.log(`  ${outcome} ${place} ${code.trim().replace(/ +/g, ' ').slice(0, 120)}`);
    }
    totals.unexpected += found.size;
    for (const [place, { certainty, site }] of values.show ? found : [])
      console.log(`  unexpected, ${certainty}: ${place} ${site.text}`);
  }
  console.log(root, JSON.stringify(totals));
  await lore.close();
}
