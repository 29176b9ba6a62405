// Seeded random sequences in which two agents edit, undo and use sessions while the user edits, commits, stashes and
// changes branch, and changes are cut off midway. Every line that anyone writes is unique, so the files and git alone
// say whose work is where. CODELORE_TEST_SEQUENCES=2000 runs the full measure, from seed CODELORE_TEST_FIRST_SEED.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { editFiles } from '../../../src/features/edit/edit.ts';
import { runSession } from '../../../src/features/edit/session.ts';
import { openProject } from '../../../src/project/project.ts';
import { createRepo, tempFolder, writeFiles } from '../../support/repo.ts';
import { replace, write } from './support.ts';

const SEQUENCES = Number(process.env.CODELORE_TEST_SEQUENCES ?? 33);
/** The quick sample starts where its few sequences reach every kind of outcome that is counted below. */
const FIRST_SEED = Number(process.env.CODELORE_TEST_FIRST_SEED ?? 668);
const PATHS = ['a.txt', 'b.txt', 'sub/c.txt', 'new/d.txt'];
const WEIGHTS = {
  ...{ edit: 9, undo: 4, 'undo any': 3, start: 3, switch: 4, merge: 1, discard: 2, keep: 1, 'session commit': 1 },
  ...{
    'user edits': 4,
    'user commits': 2,
    'user commits one': 1,
    'user stashes': 1,
    'user pops': 1,
    'user branches': 1,
  },
};
const step = fc.record({
  kind: fc.constantFrom(...Object.entries(WEIGHTS).flatMap(([kind, weight]) => Array(weight).fill(kind))),
  agent: fc.constantFrom('A', 'B'),
  paths: fc.shuffledSubarray(PATHS, { minLength: 1, maxLength: 3 }),
  pick: fc.nat(839),
  dies: fc.constantFrom(true, ...Array(5).fill(false)),
});

/**
 * Lets a call replace or remove only so many files, and none after that, not even to put one back. That leaves the files
 * and the log as a kill does, without the cost of a process. recovery.test.ts kills real ones.
 */
async function cutOff(root, allowed, call) {
  const real = { renameSync: fs.renameSync, unlinkSync: fs.unlinkSync };
  let left = allowed;
  for (const name of Object.keys(real)) {
    fs[name] = (...paths) => {
      const target = paths.at(-1);
      if (target.startsWith(root) && target.endsWith('.txt') && left-- <= 0) throw new Error('killed');
      return real[name](...paths);
    };
  }
  syncBuiltinESMExports();
  return call().finally(() => {
    Object.assign(fs, real);
    syncBuiltinESMExports();
  });
}

/** An agent's line ends as its neighbours do. The user's lines are compared byte for byte. */
const plain = (line) => (line.startsWith('agent') ? line.replace('\r', '') : line);

class World {
  /** By line, the edit that wrote it: `{ agent, lines, session, checkpoint, creates }`. */
  edits = new Map();
  active = { A: 'main', B: 'main' };
  lastCheckpoint = 0;
  isInterrupted = false;

  constructor(project, seen) {
    Object.assign(this, { project, root: project.root, seen });
    this.readHead();
  }

  git(...args) {
    return spawnSync('git', args, { cwd: this.root, encoding: 'utf8' });
  }

  readHead() {
    this.committed = new Set(
      this.git('grep', '-h', '', 'HEAD')
        .stdout.split(/(?<=\n)/)
        .map(plain),
    );
  }

  linesOf(path) {
    const file = join(this.root, path);
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split(/(?<=\n)/) : undefined;
  }

  files() {
    return PATHS.map((path) => this.linesOf(path));
  }

  lines() {
    return this.files().flatMap((lines) => lines?.map(plain) ?? []);
  }

  call(agent, input) {
    const caller = { id: 'token', name: agent, approval: 'never' };
    const call = { via: 'mcp', caller, connection: agent, signal: this.project.signal, maxWaitMs: 0, progress() {} };
    return (input.changes ? editFiles : runSession)(this.project, input, call);
  }

  userActs({ kind, paths: [path], pick }, turn) {
    if (kind === 'user edits') {
      const lines = this.linesOf(path) ?? [];
      const line = `user ${turn}.${pick % 2 ? '\r' : ''}\n`;
      return writeFiles(this.root, { [path]: lines.toSpliced(pick % (lines.length + 1), 0, line).join('') });
    }
    if (kind === 'user stashes') return this.git('stash', ...(pick % 2 ? ['--include-untracked'] : []));
    if (kind === 'user pops') {
      if (!this.git('stash', 'pop').stdout.includes('CONFLICT')) return;
      // The user keeps both sides.
      for (const each of PATHS.filter((known) => this.linesOf(known)))
        writeFiles(this.root, { [each]: [...new Set(this.linesOf(each))].filter((l) => !/^[<=>]/.test(l)).join('') });
      this.git('reset', '--quiet');
      return this.git('stash', 'drop');
    }
    if (kind === 'user branches') this.git('switch', pick % 2 ? 'main' : 'other');
    else {
      this.git('add', kind === 'user commits' ? '--all' : path);
      this.git('commit', '--quiet', '--message', 'Mine');
    }
    this.readHead();
  }

  /** An edit adds a line to each file, or puts one in place of a line that was left for that. */
  newEdit({ agent, paths, pick }, turn) {
    const edit = { agent, lines: paths.map((path) => `agent ${turn} in ${path}\n`) };
    const changes = paths.map((path, at) => {
      const [lines, line] = [this.linesOf(path), edit.lines[at]];
      this.edits.set(line, edit);
      edit.creates ||= !lines;
      const anchor = lines?.[pick % lines.length];
      if (!anchor) return write(path, line);
      return replace(path, anchor, anchor.startsWith('slot') && pick % 3 ? line : anchor + line);
    });
    return { edit, input: { changes } };
  }

  async agentActs(step, turn) {
    const { kind, agent, pick, dies } = step;
    const name = ['main', `${agent}1`, `${agent}2`, 'A1', `${agent}1`][pick % 5];
    const { edit, input } = (kind === 'edit' && this.newEdit(step, turn)) || {
      input: {
        'undo any': { action: 'undo', checkpoint: Math.max(1, this.lastCheckpoint - (pick % 3)) },
        undo: { action: 'undo' },
        start: { action: 'start', name: `${agent}${1 + (pick % 2)}` },
        discard: { action: 'end', discard: true, ...(pick % 2 && { name }) },
        keep: { action: 'end', name },
        'session commit': { action: 'commit', message: 'Theirs' },
      }[kind] ?? { action: kind, name },
    };
    const [filesBefore, before, committed] = [this.files(), this.lines(), this.committed];
    const run = () => this.call(agent, input).catch((error) => error);
    const result = await (dies && !this.isInterrupted ? cutOff(this.root, 1 + (pick % 2), run) : run());
    const after = this.lines();
    const [gone, added] = [before.filter((l) => !after.includes(l)), after.filter((l) => !before.includes(l))];
    const [goneEdits, wasInterrupted] = [gone.flatMap((line) => this.edits.get(line) ?? []), this.isInterrupted];
    this.isInterrupted = /stopped midway/.test(result.message);
    this.seen.kills += this.isInterrupted;

    const isProtected = (line) => line.startsWith('user') || (line.startsWith('agent') && committed.has(line));
    expect(gone.filter(isProtected), 'lines of the user, or committed ones, are lost').toEqual([]);
    const said = result.message ?? result.gaps.map(({ message }) => message).join(' ');
    if (/interrupted change/.test(said)) this.seen.recoveries++;
    if (result instanceof Error) {
      expect(result.name, result.stack).toBe('LoreError');
      if (!this.isInterrupted && !/was taken back/.test(said)) expect(this.files()).toEqual(filesBefore);
      for (const [what, words] of Object.entries({
        conflicts: /overlap/,
        committed: /is committed/,
        absent: /not in the files, so/,
      }))
        this.seen[what] += words.test(said);
    } else {
      this.lastCheckpoint = result.checkpoint ?? this.lastCheckpoint;
      if (edit) {
        Object.assign(edit, { checkpoint: result.checkpoint, session: result.session });
        expect(added).toEqual(expect.arrayContaining(edit.lines));
        if (!wasInterrupted) expect(result.session).toBe(this.active[agent]);
      }
      if (kind === 'session commit') this.readHead();
      // A recovery changes files too, so only the other calls are held to exactly what they ask for.
      if (!wasInterrupted) await this.checkEffect(step, input, goneEdits, gone.length + added.length);
    }
    if (wasInterrupted || !['edit', 'undo', 'undo any', 'session commit'].includes(kind)) {
      const other = agent === 'A' ? 'B' : 'A';
      const was = this.active[other];
      for (const each of ['A', 'B'])
        this.active[each] = (await this.call(each, { action: 'log', limit: 0 })).session.name;
      if (!wasInterrupted && /start|switch/.test(kind)) {
        expect(this.active[other]).toBe(was);
        if (!(result instanceof Error)) expect(this.active[agent]).toBe(input.name);
      }
    }
  }

  async checkEffect({ kind, agent }, input, goneEdits, changedLines) {
    if (kind.startsWith('undo')) {
      this.seen.undos++;
      expect(changedLines, 'an undo that changed nothing').toBeGreaterThan(0);
    }
    const { A, B } = this.active;
    const others = goneEdits.filter((edit) => edit.agent !== agent);
    // A merge makes the other's edits one's own, and one may work in the other's session.
    const isApart = !this.hasMerged && !this.hasShared;
    this.hasMerged ||= kind === 'merge';
    this.hasShared ||= kind === 'undo any' || (kind === 'switch' && agent === 'B' && input.name === 'A1');
    if (kind === 'undo' && !this.hasMerged) expect(others, "the other agent's edit was undone").toEqual([]);
    if (isApart && kind === 'discard' && !input.name) expect(others, "the other's edit was discarded").toEqual([]);
    if (isApart && kind === 'switch') {
      const inUse = others.filter(({ session }) => session === (agent === 'A' ? B : A));
      expect(inUse, "the other agent's session was parked").toEqual([]);
    }
    if (/edit|start|keep|commit/.test(kind)) expect(goneEdits).toEqual([]);
    if (/switch|discard/.test(kind)) this.seen.takenOut += goneEdits.length > 0;
  }

  /** Holds what `list` and `log` say against the files and git. */
  async checkStates() {
    const [files, present] = [this.files(), new Set(this.lines())];
    const byCheckpoint = new Map([...this.edits.values()].map((edit) => [edit.checkpoint, edit]));
    for (const session of (await this.call('A', { action: 'list' })).sessions.filter((each) => each.checkpoints > 0)) {
      const { checkpoints } = await this.call('A', { action: 'log', id: session.id, limit: 100 });
      for (const { id, state, agent, paths, undoneBy } of checkpoints) {
        expect(paths, `checkpoint ${id} is empty`).not.toEqual([]);
        const edit = byCheckpoint.get(id);
        if (!edit) continue;
        const inFiles = edit.lines.filter((line) => present.has(line));
        const isWhole = inFiles.length === edit.lines.length;
        const whole = edit.lines.every((line) => this.committed.has(line)) ? 'committed' : 'applied';
        // A new file that others added to is no longer as the edit wrote it.
        const allowed = isWhole
          ? [whole, ...(edit.creates ? ['changed'] : [])]
          : inFiles.length > 0
            ? ['changed']
            : ['undone', 'parked', 'absent', 'changed'];
        expect(allowed, `checkpoint ${id} is called ${state}`).toContain(state);
        expect([agent, !!undoneBy && state !== 'undone']).toEqual([edit.agent, false]);
        if (['undone', 'parked', 'absent'].includes(session.edits) && !this.hasShared)
          expect(inFiles, `the edits of ${session.name} are called ${session.edits}`).toEqual([]);
        this.seen.states++;
      }
    }
    expect(this.files(), 'a read changed a file').toEqual(files);
  }
}

it(
  'loses nothing that the user wrote or committed, and reports true states',
  async () => {
    const seed = (name) =>
      ['user first', 'slot 1', 'user second', 'user third', 'slot 2'].map((l) => `${l} of ${name}\n`).join('');
    const template = createRepo(Object.fromEntries(PATHS.slice(0, 3).map((path) => [path, seed(path)])));
    template.git('branch', 'other');
    template.remove('.git/hooks');
    for (const [key, value] of Object.entries({
      'user.name': 'T',
      'user.email': 't@example.com',
      'maintenance.auto': 'false',
    }))
      template.git('config', key, value);
    const seen = { kills: 0, recoveries: 0, undos: 0, takenOut: 0, conflicts: 0, committed: 0, absent: 0, states: 0 };
    const failures = [];
    for (let number = FIRST_SEED; number < FIRST_SEED + SEQUENCES; number++) {
      const folder = tempFolder();
      process.env.CODELORE_HOME = join(folder, 'home');
      fs.cpSync(template.root, join(folder, 'root'), { recursive: true });
      const world = new World(await openProject(join(folder, 'root')), seen);
      const steps = fc.sample(step, { seed: number, unbiased: true, numRuns: 18 });
      let turn = 0;
      try {
        for (const each of steps) {
          if (each.kind.startsWith('user')) world.userActs(each, turn);
          else await world.agentActs(each, turn);
          if (++turn % 9 === 0) await world.checkStates();
        }
      } catch (error) {
        failures.push(`seed ${number}, step ${turn}: ${error.message}`);
        console.log(failures.at(-1));
      }
      await world.project.close();
      fs.rmSync(folder, { recursive: true });
      if (number % 50 === 0) console.log(`Up to seed ${number}: ${failures.length} failed.`, JSON.stringify(seen));
    }
    if (process.env.CODELORE_TEST_SEQUENCES) console.log(seen);
    expect(failures).toEqual([]);
    for (const [what, amount] of Object.entries(seen)) expect(amount, `no sequence had ${what}`).toBeGreaterThan(0);
  },
  Math.max(120_000, SEQUENCES * 5000),
);
