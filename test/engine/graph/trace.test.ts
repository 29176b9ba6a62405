// `trace` as users call it: the faults that other call graphs have, then each argument.
import { expect, test } from 'vitest';
import { Budget } from '../../../src/core/budget.ts';
import { renderTrace } from '../../../src/engine/graph/render.ts';
import { createRepo } from '../../support/repo.ts';

const FILES = {
  'src/tax.ts': 'export function levy() {}\nexport default function rate() {}\n',
  'src/index.ts': "export { levy as charge } from './tax';\nexport * from './tax';\n",
  'src/till.ts': `import rate from './tax';
import * as t from './tax';
import { charge, levy } from './index';
export function renamed() { charge(); }
export function byDefault() { rate(); }
export function byNamespace() { t.levy(); }
export function byBarrel() { levy(); }
export function checkout() { renamed(); }
export function main() { checkout(); }
`,
  'src/store.ts': `export interface Store { flush(): void }
export class Disk implements Store { flush() {} }
export class Cache {
  disk = new Disk();
  flush() { this.disk.flush(); }
}
export function close(store: Store) { store.flush(); }
export function blind(x) { x.flush(); }
`,
  'src/paths.ts': "import { join } from 'node:path';\nexport const home = () => join('a', 'b');\n",
  'src/words.ts': 'export function join() {}\nfunction shout(word) {}\nexport const loud = (all) => all.map(shout);\n',
  'test/tax.test.ts': `import { levy } from '../src/tax';
import { main } from '../src/till';
it("adds tax", () => {
  levy();
});
it("runs the till", () => main());
`,
  'shop/__init__.py': '',
  'shop/a.py': 'def b():\n    pass\n\ndef get(key):\n    pass\n',
  'shop/use.py': 'import os\nfrom .a import b as c\n\ndef go():\n    c()\n    os.environ.get("A")\n',
};

const brief = ({ edges }) => edges.map(({ from, certainty }) => `${from.split('#').at(-1)} ${certainty}`);

test('callers are found through every way of importing, and none is made up', async () => {
  const lore = await createRepo(FILES).open();
  const callers = async (target) => brief(await lore.trace({ target }));
  expect(await callers('levy')).toEqual(['renamed exact', 'byNamespace exact', 'byBarrel exact', 'adds tax exact']);
  expect(await callers('rate')).toEqual(['byDefault exact']);
  expect(await callers('shop/a.py#b')).toEqual(['go exact']);
  expect(await callers('shop/a.py#get')).toEqual([]);
  expect(await callers('src/words.ts#join')).toEqual([]);
  expect(await callers('Cache.flush')).toEqual(['blind possible']);

  const { edges } = await lore.trace({ target: 'Disk.flush' });
  expect(edges).toMatchObject([
    { from: 'src/store.ts#Cache.flush', certainty: 'exact', site: { path: 'src/store.ts', line: 5 } },
    { from: 'src/store.ts#close', certainty: 'possible', through: 'src/store.ts#Store.flush' },
    { from: 'src/store.ts#blind', certainty: 'possible' },
  ]);
  expect(edges[0].site.text).toBe('flush() { this.disk.flush(); }');

  expect((await lore.trace({ target: 'shout', direction: 'references' })).edges).toMatchObject([
    { from: 'src/words.ts#loud', kind: 'reference', certainty: 'exact' },
  ]);
  expect((await lore.trace({ target: 'shout' })).otherUses).toMatchObject([
    { site: { path: 'src/words.ts', line: 3 } },
  ]);
});

test('each direction, several steps, a path, and pages', async () => {
  const lore = await createRepo(FILES).open();
  const far = async (input, end) => (await lore.trace(input)).edges.map((edge) => `${edge.depth} ${edge[end]}`);
  expect(await far({ target: 'renamed', depth: 2 }, 'from')).toEqual(['1 src/till.ts#checkout', '2 src/till.ts#main']);
  expect(await far({ target: 'checkout', direction: 'callees', depth: 5 }, 'to')).toEqual([
    '1 src/till.ts#renamed',
    '2 src/tax.ts#levy',
  ]);
  expect(await far({ target: 'Store', direction: 'implementations' }, 'from')).toEqual(['1 src/store.ts#Disk']);
  expect(await far({ target: 'src/index.ts', direction: 'imports' }, 'to')).toEqual(['1 src/tax.ts']);
  expect(await far({ target: 'src/index.ts', direction: 'importers' }, 'from')).toEqual(['1 src/till.ts']);
  expect(await far({ target: 'levy', direction: 'tests' }, 'from')).toEqual([
    '1 test/tax.test.ts#adds tax',
    '4 test/tax.test.ts#runs the till',
  ]);
  expect(await far({ target: 'main', to: 'levy' }, 'to')).toEqual([
    '1 src/till.ts#checkout',
    '2 src/till.ts#renamed',
    '3 src/tax.ts#levy',
  ]);
  expect(await far({ target: 'levy', to: 'main' }, 'to')).toEqual([]);
  expect(await far({ target: 'levy', path: 'test' }, 'from')).toEqual(['1 test/tax.test.ts#adds tax']);

  const first = await lore.trace({ target: 'levy', limit: 3 });
  const second = await lore.trace({ target: 'levy', limit: 3, cursor: first.next });
  expect([first.total, second.next]).toEqual([4, undefined]);
  expect([...first.edges, ...second.edges]).toEqual((await lore.trace({ target: 'levy' })).edges);
});

test('an unknown or ambiguous symbol gets candidates', async () => {
  const many = Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`src/job${n}.ts`, 'export function start() {}\n']));
  const lore = await createRepo({ ...FILES, ...many }).open();
  await expect(lore.trace({ target: 'chekout' })).rejects.toThrow('src/till.ts#checkout');
  await expect(lore.trace({ target: 'main', to: 'levvy' })).rejects.toThrow('src/tax.ts#levy');
  expect((await lore.trace({ target: 'flush' })).targets).toHaveLength(3);
  const { candidates, edges } = await lore.trace({ target: 'start' });
  expect([candidates.length, edges]).toEqual([6, []]);
  expect((await lore.trace({ target: candidates[0].split('  ')[0] })).targets).toEqual(['src/job1.ts#start']);
});

test('a revision is answered from its own files', async () => {
  const repo = createRepo(FILES);
  repo.commit('Drop the till', { 'src/till.ts': '// gone\n' });
  const lore = await repo.open();
  expect((await lore.trace({ target: 'rate' })).edges).toEqual([]);
  expect((await lore.trace({ target: 'rate', revision: 'HEAD~1' })).edges).toMatchObject([
    { site: { line: 5, text: 'export function byDefault() { rate(); }' } },
  ]);
  await expect(lore.trace({ target: 'rate', revision: '--output=x' })).rejects.toMatchObject({ code: 'bad-revision' });
});

test('a partial index never says that there are no callers', async () => {
  const repo = createRepo({ 'src/tax.ts': FILES['src/tax.ts'] });
  const lore = await repo.open();
  await lore.trace({ target: 'levy' });
  const caller = (n) => `import { levy } from './tax';\nlevy(${n});\n${'// padding\n'.repeat(2000)}`;
  repo.write(Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`src/caller${n}.ts`, caller(n)])));
  const input = { target: 'levy', direction: 'callers', depth: 1 };
  const partial = await lore.trace(input, { patience: 0 });
  expect(partial).toMatchObject({ edges: [], gaps: [{ code: 'indexing' }] });
  expect(renderTrace(partial, input, new Budget(500))).toBe('Callers of src/tax.ts#levy: not known; see the note.');
  expect((await lore.trace(input)).total).toBe(20);
});

test('a prototype has the callers of its definition, and of no namesake', async () => {
  const lore = await createRepo({
    'timer.h': 'int again(int timer);\n',
    'timer.c': 'int again(int timer) { return 0; }\n',
    'main.c': '#include "timer.h"\nint main(void) { return again(1); }\n',
    'own.c': 'static int again(int n) { return n; }\nint other(void) { return again(2); }\n',
    'disk.hpp': 'namespace io {\nstruct Disk {\n  void put(int a);\n  void put(int a, int b);\n};\n}\n',
    'disk.cpp': `#include "disk.hpp"
namespace io {
void Disk::put(int a) {}
void Disk::put(int a, int b) {}
void one(Disk &disk) { disk.put(1); }
void two(Disk &disk) { disk.put(1, 2); }
}
`,
  }).open();
  const callers = async (target) => (await lore.trace({ target })).edges.map(({ from }) => from);
  expect(await callers('timer.h#again')).toEqual(['main.c#main']);
  expect(await callers('timer.c#again')).toEqual(['main.c#main']);
  expect(await callers('Disk.put')).toEqual(['disk.cpp#one', 'disk.cpp#two']);
  expect(await callers('disk.hpp:4')).toEqual(['disk.cpp#two']);
});

test('an override says from where it is reached through its base', async () => {
  const lore = await createRepo({
    'a.py': 'class A:\n  def run(self): ...\nclass B(A):\n  def run(self): ...\ndef go(a: A):\n  a.run()\n',
  }).open();
  await lore.trace({ target: 'go' });
  expect((await lore.read({ targets: ['B.run'] })).items[0].notes).toEqual(['reached through its base from a.py#go']);
});

test("a class method's call on its own class may run a subclass's override", async () => {
  const method = (name, body) => `    @classmethod\n    def ${name}(cls): ${body}\n`;
  const base = `class Base:\n${method('check', 'pass')}${method('send', 'cls.check()')}${method('own', 'Base.check()')}`;
  const lore = await createRepo({ 'a.py': `${base}class Chat(Base):\n${method('check', 'pass')}` }).open();
  expect((await lore.trace({ target: 'Chat.check' })).edges).toMatchObject([
    { from: 'a.py#Base.send', through: 'a.py#Base.check', certainty: 'possible' },
  ]);
});

test('assigning a method is no use of it', async () => {
  const lore = await createRepo({ 'a.js': 'const res = {};\nres.send = function () {};\nres.send();\n' }).open();
  const { edges } = await lore.trace({ target: 'res.send', direction: 'references' });
  expect(edges.map(({ site }) => site.line)).toEqual([3]);
});

test('a lookup ends where many types of one name inherit from each other', async () => {
  const kinds = Array.from({ length: 12 }, (_, n) => `template <> struct Writer<T${n}> : Writer<Base> {};`);
  const lore = await createRepo({
    'writer.hpp': `template <class T> struct Writer {};\n${kinds.join('\n')}\nvoid flush() {}\n`,
    'use.cpp': 'template <> struct Writer<int> : Writer<Base> {\n  void close() { flush(); }\n};\n',
  }).open();
  expect(brief(await lore.trace({ target: 'flush' }))).toEqual(['Writer.close exact']);
});

test('lists a call once when a class and its constructor share a name', async () => {
  const lore = await createRepo({ 'lib/tile.dart': 'class Tile {\n  Tile();\n}\nfinal first = Tile();\n' }).open();
  expect((await lore.trace({ target: 'Tile' })).edges.map(({ site }) => site.line)).toEqual([4]);
});

test("beside direct callers, the text shows ten of an interface's callers and pages to the rest", async () => {
  const calls = Array.from({ length: 14 }, (_, n) => `  sink.flush(${n});`).join('\n');
  const client = await createRepo({
    'sink.ts': `export interface Sink {\n  flush(n: number): void;\n}\nexport class FileSink implements Sink {\n  flush(n: number) {}\n}\nexport function all(sink: Sink) {\n${calls}\n}\nnew FileSink().flush(99);\n`,
  }).mcp();
  const first = await client.call('trace', { target: 'FileSink.flush' });
  expect(first.match(/sink\.flush\(\d+\)/g)).toHaveLength(10);
  expect(first).toContain('11 of 15 places; next: cursor "c11" (all 1 sure ones are above; 14 only possible)');
  const rest = await client.call('trace', { target: 'FileSink.flush', cursor: 'c11' });
  expect(rest.match(/sink\.flush\(\d+\)/g)).toHaveLength(4);
});

test("a function that is taken from a hook's result under another name keeps its callers", async () => {
  const lore = await createRepo({
    'storage.ts': 'export const useStorage = () => {\n  const remove = (key) => key;\n  return { remove };\n};\n',
    'auth.ts': `import { useStorage } from './storage';\nconst { remove: forget } = useStorage();\nexport const leave = () => forget('token');\n`,
  }).open();
  const { edges } = await lore.trace({ target: 'storage.ts:2' });
  expect(edges.map(({ site }) => `${site.path}:${site.line}`)).toEqual(['auth.ts:3']);
});

test('a call may reach a method that was bound on an unknown value and returned under another name', async () => {
  const lore = await createRepo({
    'toaster.ts': 'export class Toaster {\n  warning(text) {}\n}\n',
    'hook.ts':
      'let toaster;\nexport const useToaster = () => {\n  return { warn: toaster.warning.bind(toaster) };\n};\n',
    'form.ts': `import { useToaster } from './hook';\nexport function save() {\n  const { warn } = useToaster();\n  warn('late');\n}\n`,
  }).open();
  const { edges } = await lore.trace({ target: 'Toaster.warning' });
  expect(edges).toMatchObject([{ site: { path: 'form.ts', line: 4 }, certainty: 'possible' }]);
});
