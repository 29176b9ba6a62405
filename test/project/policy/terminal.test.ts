// Approval in a real pseudo-terminal, which Python's standard library provides.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'tsdown';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CLI, createRepo, tempFolder } from '../../support/repo.ts';

const PTY = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';
const FILES = { 'mark.js': "require('fs').writeFileSync(process.argv[2] + '.ran', '')" };
const ran = (repo) => readdirSync(repo.root).flatMap((name) => /(.*)\.ran/.exec(name)?.[1] ?? []);

function inTerminal(...args) {
  const child = spawn('python3', ['-c', PTY, process.execPath, ...args], { env: { ...process.env, NO_COLOR: '1' } });
  onTestFinished(() => child.kill('SIGKILL'));
  let screen = '';
  child.stdout.on('data', (part) => {
    screen += part;
  });
  /** Gives what was printed up to that text, since the last time. */
  const until = async (text) => {
    await vi.waitFor(() => expect(screen).toContain(text), 60_000);
    const shown = screen.slice(0, screen.indexOf(text) + text.length);
    screen = screen.slice(shown.length);
    return shown;
  };
  const type = (keys) => child.stdin.write(keys);
  const answer = async (key) => {
    const shown = await until('q quit] ');
    type(`${key}\r`);
    return shown;
  };
  return { until, type, answer, ended: once(child, 'close') };
}

describe.skipIf(process.platform === 'win32')('in a terminal', () => {
  it('a server asks one question at a time, and takes y, n, d, a and q', async () => {
    const outDir = join(tempFolder(), 'js');
    const alias = { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' };
    const quiet = { config: false, dts: false, deps: { onlyBundle: false }, logLevel: 'error' };
    await build({ ...quiet, entry: 'test/project/policy/fixtures/terminal-server.ts', outDir, alias });
    symlinkSync(resolve('node_modules'), join(outDir, 'node_modules'));
    const repo = createRepo(FILES);
    const steps = [
      'one:yes',
      'one:no',
      'one:long',
      'one:p+one:q',
      'one:trusted',
      'two:elsewhere',
      'two:quit',
      'two:after',
    ];
    const { until, type, answer, ended } = inTerminal(join(outDir, 'terminal-server.mjs'), repo.root, ...steps);
    // Typed before any question showed, so it answers none.
    type('n\r');
    expect(await answer('y')).toMatch(/Request \w+ from one\r\n\$ node mark.js yes\r\n/);
    await until('[yes ran]');
    await answer('');
    await answer('n');
    await until('[no refused]');
    expect(await answer('d')).toMatch(/more lines not shown; d shows all/);
    expect(await answer('Y')).toContain("the end'");
    await answer('a');
    await until('[trusted ran]');

    const [, id] = /Request (\w+) from two/.exec(await until('q quit] '));
    await (await repo.open()).approve({ id });
    expect(await until('[elsewhere ran]')).toContain('no longer waits');
    await answer('q');
    expect(await until('[after approval-needed]')).toMatch(/\[quit\][\s\S]*\[quit refused\]/);
    expect(await ended).toEqual([0, null]);
    expect(ran(repo)).toEqual(['elsewhere', 'long', 'p', 'q', 'trusted', 'yes']);
  });

  it('`codelore approve` shows each request before it takes an answer', async () => {
    const repo = createRepo(FILES);
    const { call } = await repo.mcp();
    const attempt = (name) => call('run', { command: `node mark.js ${name}` }).catch(({ message }) => message);
    for (const name of ['a', 'b', 'c']) await attempt(name);
    const { answer, ended } = inTerminal(CLI, '-C', repo.root, 'approve');
    expect(await answer('y')).toContain('$ node mark.js a');
    await answer('n');
    await answer('q');
    expect(await ended).toEqual([0, null]);
    expect([await attempt('a'), await attempt('b'), await attempt('c')].map((text) => text.split(/[: ]/)[0])).toEqual([
      '$',
      'refused',
      'approval-needed',
    ]);
    expect(ran(repo)).toEqual(['a']);
  });
});
