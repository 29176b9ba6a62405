// Makes seeded renames and moves in a scratch copy of a repository, and asks its own compiler and tests about them.
// Usage: node bench/refactor.mjs <repository> --check <shell command> [--each <shell command>] [--in <regex of paths>]
//          [--seed 1] [--renames 40] [--locals 0] [--moves 0] [--link <folder, such as node_modules>] [--verbose]
//          [--also <regex>: check a change too if the reasons of all its leftovers match]
//
// One run of a test suite for each change would take hours, so the changes are checked together:
// 1. Each change is applied and undone, and the files are compared with what they were.
// 2. One that lists no leftover is redone, so these pile up. `--each`, a quick compiler, runs after every one of them.
// 3. `--check`, the compiler and the whole suite, runs before the first change and after the last. If the two verdicts
//    differ, the pile is bisected. Two changes whose faults cancel each other would be missed.
// A verdict is the exit code, the number of lines that report an error, and each sum of "N passed" and "N failed".
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { checkout, git, scratchFolder } from './checkout.mjs';

const text = (fallback) => ({ type: 'string', default: fallback });
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    check: text(''),
    each: text(''),
    also: text('^$'),
    in: text('.'),
    seed: text('1'),
    renames: text('40'),
    locals: text('0'),
    moves: text('0'),
    link: text(''),
    verbose: { type: 'boolean' },
  },
});
Object.assign(process.env, { CODELORE_HOME: scratchFolder('home'), CODELORE_OFFLINE: '1' });
const { open } = await import('../dist/js/index.js');
const source = resolve(positionals[0]);
const root = checkout(dirname(source), basename(source), 'HEAD');
if (options.link) {
  symlinkSync(resolve(options.link), join(root, basename(options.link)));
  mkdirSync(join(root, '.git/info'), { recursive: true });
  appendFileSync(join(root, '.git/info/exclude'), `\n/${basename(options.link)}\n`);
}
const lore = await open(root);
await lore.index({ vectors: false });

let seed = Number(options.seed);
function pick(items) {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return items[Math.floor((seed / 2 ** 32) * items.length)];
}

const scope = new RegExp(options.in);
const rows = async (query) =>
  (await lore.analyze({ report: 'cypher', query, limit: 10_000, timeout: 120 })).findings.map(({ values }) => values);

/** The files as a git tree, and the empty folders, which a tree leaves out. */
function stateOfFiles() {
  git(root, 'add', '--all');
  return { tree: git(root, 'write-tree'), untracked: git(root, 'clean', '-nd') };
}

function verdictOf(command) {
  const { status, stdout, stderr } = spawnSync(command, { cwd: root, shell: true, encoding: 'utf8', maxBuffer: 1e9 });
  const output = stdout + stderr;
  const errors = output.split('\n').filter((line) => /\berror\b|^\W*(?:FAIL|ERROR)|\.go:\d+/.test(line));
  const sum = (word) =>
    [...output.matchAll(new RegExp(`(\\d+) ${word}`, 'g'))].reduce((total, [, amount]) => total + Number(amount), 0);
  const verdict = `exit ${status}, ${errors.length} error lines, ${sum('passed')} passed, ${sum('failed')} failed`;
  return { verdict, errors };
}

const verdicts = new Map();
function verdictAt(tree) {
  if (!verdicts.has(tree)) {
    git(root, 'read-tree', '--reset', '-u', tree);
    verdicts.set(tree, verdictOf(options.check));
  }
  return verdicts.get(tree);
}

function reportBreak(label, errors) {
  const shown = errors.slice(0, 6).map((line) => `\n    ${line.slice(0, 200)}`);
  console.log(`broke  ${label}${shown.join('')}`);
  process.exitCode = 1;
}

/** The steps after which the verdict is not what it was before them. */
function culprits(before, steps) {
  if (steps.length === 0 || verdictAt(before).verdict === verdictAt(steps.at(-1).tree).verdict) return [];
  if (steps.length === 1)
    return [
      {
        ...steps[0],
        errors: verdictAt(steps[0].tree).errors.filter((line) => !verdictAt(before).errors.includes(line)),
      },
    ];
  const first = steps.slice(0, steps.length >> 1);
  return [...culprits(before, first), ...culprits(first.at(-1).tree, steps.slice(first.length))];
}

async function renames() {
  const all = await rows('MATCH (s:Symbol) WHERE NOT s.test RETURN s.path, s.line, s.name, s.kind, s.qualifiedName');
  const symbols = all
    .map(([path, line, name, kind, qualified]) => ({ path, line, name, kind, qualified }))
    // A constructor or a special method has no name to choose.
    .filter(
      ({ path, name, kind, qualified }) =>
        scope.test(path) &&
        /^#?[\w$]+$/.test(name) &&
        !/^(?:impl|module|test|section)$/.test(kind) &&
        !/^(?:constructor|default|__\w+__)$/.test(name) &&
        !(kind === 'class' && name === 'new') &&
        !(kind === 'method' && `.${qualified}`.endsWith(`.${name}.${name}`)),
    )
    .sort((a, b) => `${a.path}:${a.line}:${a.name}`.localeCompare(`${b.path}:${b.line}:${b.name}`, 'en'));
  const kindOf = ({ kind }) =>
    /^(?:class|interface|struct|enum|type)$/.test(kind) ? 'type' : kind === 'constant' ? 'variable' : kind;
  const kinds = [...new Set(symbols.map(kindOf))].sort();
  const chosen = [];
  for (let turn = 0; chosen.length < Math.min(Number(options.renames), symbols.length); turn++) {
    const free = symbols.filter((one) => kindOf(one) === kinds[turn % kinds.length] && !chosen.includes(one));
    if (free.length > 0) chosen.push(pick(free));
  }
  // Renaming a type or a component may rename its file, so those come last, the outermost at the very end.
  const lateness = (one) => (/^(?:type|component)$/.test(kindOf(one)) ? 10 - one.qualified.split('.').length : 0);
  const suffix = (name) =>
    name === name.toUpperCase()
      ? '_ZQ'
      : /^_*[a-z]+_/.test(name) || (/\.(?:py|rs)$/.test(chosen[0].path) && name === name.toLowerCase())
        ? '_zq'
        : 'Zq';
  return chosen
    .sort((a, b) => lateness(a) - lateness(b))
    .map(({ path, line, name, kind, qualified }) => () => ({
      label: `${kind} ${path}#${qualified}`,
      change: { op: 'rename', target: `${path}#${qualified}`, to: name + suffix(name) },
      byLine: `${path}:${line}`,
    }));
}

const filesInScope = () =>
  git(root, 'ls-files')
    .split('\n')
    .filter((path) => scope.test(path));

/** Each is the first of some random words that turns out to be a local variable or a parameter. */
async function locals() {
  const defined = new Set((await rows('MATCH (s:Symbol) RETURN s.path, s.line, s.name')).map(String));
  return Array.from({ length: Number(options.locals) }, () => async () => {
    for (const files = filesInScope(); ; ) {
      const path = pick(files);
      const words = readFileSync(join(root, path), 'utf8')
        .split('\n')
        .flatMap((line, index) => [...line.matchAll(/(?<![\w.$])[a-z]\w*/g)].map((word) => ({ index, word })));
      const { index, word } = pick(words) ?? {};
      if (!word || defined.has(`${path},${index + 1},${word[0]}`)) continue;
      const change = { op: 'rename', target: `${path}:${index + 1}:${word.index + 1}`, to: `${word[0]}Zq` };
      const unchanged = { changes: [{ ...change, to: word[0] }], dryRun: true };
      const isVariable = await lore.edit(unchanged).then(
        () => true,
        ({ code }) => code !== 'not-found',
      );
      if (isVariable) return { label: `${word[0]} at ${change.target}`, change };
    }
  });
}

/** Each is a file under a new name, in another folder or in a new one, or a whole folder under a new name. */
function moves() {
  return Array.from({ length: Number(options.moves) }, (_, turn) => () => {
    const files = filesInScope().filter((path) => !/(?:__\w+__|-info)\.\w+$/.test(path));
    const file = pick(files);
    const [folder, name] = [posix.dirname(file), posix.basename(file)];
    const isOuter = !files.some((other) => folder.startsWith(`${posix.dirname(other)}/`));
    const others = files.map(posix.dirname).filter((other) => other !== folder && !files.includes(`${other}/${name}`));
    const ways = [
      // A Java file's name is its type's.
      name.endsWith('.java') ? undefined : [file, `${folder}/zq${turn}_${name}`],
      others.length > 0 && [file, `${pick(others)}/${name}`],
      [file, `${folder}/zq${turn}/${name}`],
      !isOuter && [folder, `${folder}zq${turn}`],
    ];
    const [path, to] = ways[turn % ways.length] || ways[2];
    return { label: `${path} to ${to}`, change: { op: 'move', path, to } };
  });
}

async function run(title, makers) {
  const counts = { tried: makers.length, applied: 0, 'exact undos': 0, 'with leftovers': 0 };
  let state = stateOfFiles();
  const [start, steps] = [state.tree, []];
  const edit = (change) => lore.edit({ changes: [change], format: false });
  for (const make of makers) {
    const { label, change, byLine } = await make();
    const result = await edit(change)
      // The answer to an ambiguous name asks for its line. An earlier rename may have taken an override along.
      .catch((error) =>
        byLine && /ambiguous|No definition/.test(error.message)
          ? edit({ ...change, target: byLine })
          : Promise.reject(error),
      )
      .catch((error) => (error.code ? console.log(`refused  ${label}: ${error.message}`) : Promise.reject(error)));
    if (!result?.applied) continue;
    counts.applied++;
    const { checkpoint: undo } = await lore.session({ action: 'undo' });
    if (JSON.stringify(stateOfFiles()) === JSON.stringify(state)) counts['exact undos']++;
    const leftovers = result.refactorings.flatMap((one) => one.leftovers);
    if (options.verbose) {
      console.log(`${label}: ${result.files.length} files, ${leftovers.length} left`);
      for (const { path, line, text, reason } of leftovers.slice(0, 3))
        console.log(`    ${path}:${line} ${text.slice(0, 80)} | ${reason}`);
      for (const { check, ref, text } of leftovers.length > 0 ? [] : result.findings.slice(0, 2))
        console.log(`    finding ${check} ${ref} ${text}`);
    }
    if (leftovers.length > 0) counts['with leftovers']++;
    if (!leftovers.every(({ reason }) => new RegExp(options.also).test(reason))) continue;
    const { checkpoint: redo } = await lore.session({ action: 'undo', checkpoint: undo });
    const alone = compiled && verdictOf(options.each);
    if (alone && alone.verdict !== compiled.verdict) {
      reportBreak(label, alone.errors);
      await lore.session({ action: 'undo', checkpoint: redo });
      continue;
    }
    state = stateOfFiles();
    steps.push({ label, tree: state.tree });
  }
  const summary = Object.entries(counts)
    .map(([what, amount]) => `${amount} ${what}`)
    .join(', ');
  console.log(`${basename(source)}, seed ${options.seed}, ${title}: ${summary}, ${steps.length} piled up`);
  return { start, steps };
}

const compiled = options.each && verdictOf(options.each);
const piles = [];
if (Number(options.renames) > 0) piles.push(await run('renames', await renames()));
if (Number(options.locals) > 0) piles.push(await run('locals', await locals()));
if (Number(options.moves) > 0) piles.push(await run('moves', moves()));
await lore.close();
if (options.check) {
  const [start, steps] = [piles[0].start, piles.flatMap((pile) => pile.steps)];
  console.log(`After ${steps.length} changes: ${verdictAt(steps.at(-1)?.tree ?? start).verdict}`);
  console.log(`Before them: ${verdictAt(start).verdict}`);
  for (const { label, errors } of culprits(start, steps)) reportBreak(label, errors);
}
