// The whole loop of an agent, through MCP alone: a bug is committed, and a scripted client finds it from a description
// of the behaviour, edits it, sees the affected tests pass, and undoes the edit. The tree must then be byte-identical.
//   node bench/fix-loop.mjs --corpora DIR [--tools DIR] [--show] [flask] [hono]
// It installs each project's test tools with pip or npm, unless `--tools` names the `--work` folder of impact.mjs.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import {
  appendFileSync,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { checkout, git, scratchFolder } from './checkout.mjs';
import { flask } from './impact/pytest.mjs';
import { hono } from './impact/vitest.mjs';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { corpora: { type: 'string' }, tools: { type: 'string' }, show: { type: 'boolean' } },
});
if (!options.corpora) throw new Error('Give --corpora DIR, a folder with clones of flask and hono.');

const BUGS = {
  flask: {
    path: 'src/flask/config.py',
    right: 'if not k.startswith(namespace):',
    wrong: 'if not k.endswith(namespace):',
    stillWrong: 'if k != namespace:',
    question: 'config options that match a namespace prefix',
    link: (root, tools) => symlinkSync(tools, join(root, '.venv')),
  },
  hono: {
    path: 'src/utils/ipaddr.ts',
    right: '(result << 8n) + BigInt(octet)',
    wrong: '(result << 7n) + BigInt(octet)',
    stillWrong: '(result << 6n) + BigInt(octet)',
    question: 'convert an IPv4 address to binary',
    link(root, tools) {
      mkdirSync(join(root, 'node_modules'));
      for (const name of readdirSync(join(tools, 'node_modules')).filter((entry) => !entry.startsWith('.vite')))
        symlinkSync(join(tools, 'node_modules', name), join(root, 'node_modules', name));
      // Its own file also sets up coverage and other runtimes, which are not installed.
      copyFileSync(join(tools, '../hono/vitest.bench.config.mjs'), join(root, 'vitest.config.ts'));
    },
  },
};

/** Every file's mode and bytes, `.git` and ignored files included. Links, such as the one to the tools, are not followed. */
function fingerprint(folder, prefix = '') {
  return readdirSync(folder).flatMap((name) => {
    const [path, stats] = [join(folder, name), lstatSync(join(folder, name))];
    if (stats.isDirectory()) return fingerprint(path, `${prefix}${name}/`);
    const hash = stats.isFile() ? createHash('sha256').update(readFileSync(path)).digest('hex') : 'link';
    return `${prefix}${name} ${stats.mode} ${hash}`;
  });
}

function prepare(name, { path, right, wrong, link }) {
  const root = checkout(options.corpora, name);
  let tools = options.tools && resolve(options.tools, `${name}-tools`);
  if (!tools) {
    const installed = join(scratchFolder(), name);
    renameSync(checkout(options.corpora, name), installed);
    ({ flask, hono })[name].install(installed);
    tools = `${installed}-tools`;
  }
  link(root, tools);
  appendFileSync(join(root, '.git/info/exclude'), '.venv\nnode_modules\n');
  const source = readFileSync(join(root, path), 'utf8');
  assert(source.includes(right), `${path} does not hold the line to break`);
  writeFileSync(join(root, path), source.replace(right, wrong));
  git(
    root,
    '-c',
    'user.name=Bench',
    '-c',
    'user.email=bench@example.com',
    'commit',
    '--quiet',
    '--all',
    '-m',
    'Seed a bug',
  );
  return root;
}

async function loop(name, bug) {
  const root = prepare(name, bug);
  const before = fingerprint(root);
  const client = new Client({ name: 'fix-loop', version: '1' }, { capabilities: { elicitation: {} } });
  const tally = { calls: 0, tokens: 0, approvals: 0 };
  client.setRequestHandler('elicitation/create', () => {
    tally.approvals++;
    return { action: 'accept', content: { approve: true } };
  });
  // The Python tools were installed for another checkout, so this one's sources must come first.
  const env = {
    ...process.env,
    CODELORE_HOME: scratchFolder('home'),
    CODELORE_OFFLINE: '1',
    PYTHONPATH: join(root, 'src'),
  };
  const args = [fileURLToPath(new URL('../dist/js/codelore.js', import.meta.url)), 'serve', root];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
  const call = async (tool, input) => {
    const { content, isError } = await client.callTool({ name: tool, arguments: input }, { timeout: 900_000 });
    const [{ text }] = content;
    if (options.show) console.log(`\n# ${tool} ${JSON.stringify(input)}\n${text}`);
    assert(!isError, text);
    tally.calls++;
    tally.tokens += encode(text).length;
    return text;
  };
  try {
    // The client knows the wrong line when it sees it, but not where it is.
    const holder = async (reference) => {
      const text = await call('read', { targets: [reference] });
      return text.includes(bug.wrong) ? /^\S+/.exec(text)[0] : undefined;
    };
    const [first] = /^\S+/.exec(await call('search', { query: bug.question }));
    let target = await holder(first);
    const callees = target ? '' : await call('trace', { target: first, direction: 'callees' });
    for (const [, callee] of callees.matchAll(/→ (\S+)/g)) target ??= await holder(callee);
    assert(target, 'neither the first hit nor what it calls holds the bug');
    const replace = (old, text) =>
      call('edit', { changes: [{ op: 'replace', path: target.split('#')[0], old, text }] });

    // A change that leaves the bug in shows that the affected tests can fail at all.
    await replace(bug.wrong, bug.stillWrong);
    const failing = await call('run', { tests: 'affected', timeout: 800 });
    assert.match(failing, /\nexit 1 .* failed, \d+ passed\n\S+:\d+ {2}\S/);
    await call('session', { action: 'undo' });

    await replace(bug.wrong, bug.right);
    const passing = await call('run', { tests: 'affected', timeout: 800 });
    assert.match(passing, /\nexit 0 .*: [1-9][\d,]* tests? passed/);
    assert.doesNotMatch(passing, /\nexit [1-9]|\ntimed out/);
    await call('session', { action: 'undo' });

    const after = fingerprint(root);
    const differing = [
      ...after.filter((one) => !before.includes(one)),
      ...before.filter((one) => !after.includes(one)),
    ];
    const paths = differing.map((one) => one.split(' ')[0]);
    // The test runner's own cache is no edit, and git ignores it.
    const caches = paths.filter((path) => /^(?:\.pytest_cache|node_modules\/\.vite)\//.test(path));
    assert.deepEqual(paths, caches);
    const verdict = (text) => /: (\d.* passed)/.exec(text)[1];
    console.log(
      `${name}: found ${target}; wrong fix: ${verdict(failing)}; right fix: ${verdict(passing)}; after undo ${before.length} files ` +
        `are byte-identical, and ${caches.length} of the runner's cache are new; ${tally.calls} calls, ${tally.approvals} approvals, ${tally.tokens} tokens`,
    );
  } finally {
    await client.close();
  }
}

for (const name of positionals.length > 0 ? positionals : Object.keys(BUGS)) await loop(name, BUGS[name]);
