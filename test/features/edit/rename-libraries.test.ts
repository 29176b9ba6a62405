// `rename` where a library depends on the name, with the library installed and without.
import { afterEach, describe, expect, it, vi } from 'vitest';
import { createRepo } from '../../support/repo.ts';
import { expectRefactoring, expectRefusals, leftovers, rename } from './refactoring.ts';
import { project } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

describe('Go', () => {
  const files = {
    'go.mod': 'module x\nrequire example.com/lib v1.0.0\n',
    'types.go': `package x
type Drawer interface { Draw() }
type Sizer interface { Size() int }
type Namer interface { Name() string }
type Closer interface { Shut() }
type Rewinder interface { Rewind() }
type Canvas struct { Sizer Sizer }
func (c *Canvas) Add(d Drawer) { d.Draw() }
type Job struct{}
func (Job) Run() {}
func (Job) Table() {}
func (Job) Own() {}
func NewJob() Job { Job{}.Run(); Job{}.Table(); Job{}.Own(); return Job{} }
`,
    'use.go': `package x
import "example.com/lib"
type wrapper struct{ lib.Event }
func use(c *Canvas) Namer {
	c.Add(lib.Event{})
	_ = Canvas{Sizer: lib.New()}
	var _ Closer = wrapper{}
	return &lib.Event{}
}
func open() (Rewinder, error) { return lib.Open("a") }
`,
    'jobs.go':
      'package x\nimport "example.com/lib"\nfunc start() { lib.Schedule(NewJob()) }\nfunc save() { lib.Save(NewJob()) }\n',
  };

  it("refuses an interface's method that a library's value supplies, without reading the library", () =>
    expectRefusals(files, [
      ['Drawer.Draw', 'Paint', /use\.go:5, a library's value is used as Drawer/],
      ['Sizer.Size', 'Area', /use\.go:6/],
      ['Closer.Shut', 'End', /use\.go:7/],
      ['Namer.Name', 'Label', /use\.go:8/],
    ]));

  it('reads from the module cache which methods a library expects', async () => {
    const { root } = createRepo({
      'example.com/lib@v1.0.0/lib.go': `package lib
type Runner interface { Run() }
type tabler interface { Table() }
func Schedule(r Runner) {}
func Save(value any) {}
type File struct{}
func (File) Rewind() {}
func Open(name string) (File, error) {}
`,
    });
    vi.stubEnv('GOMODCACHE', root);
    const { edit } = await project(files);
    await expect(edit(rename('Job.Run', 'Go'))).rejects.toThrow(
      'jobs.go:3, it is passed to lib.Schedule, which expects Run',
    );
    await expect(edit(rename('Rewind', 'Reset'))).rejects.toThrow('use.go:10');
    expect(leftovers(await edit(rename('Job.Table', 'Name2')))).toEqual(['jobs.go:4']);
    expect(leftovers(await edit(rename('Job.Own', 'Mine')))).toEqual([]);
  });
});

describe('Python', () => {
  const code = `import web
from typing import Protocol
class Mixin:
    def «title|title»(self): ...
class Page(Mixin, web.View):
    template = 'a'
    def render(self): ...
    def hook(self): ...
    def «own|mine»(self): self.render(); self.title(); self.hook(); self.template
Page().«own|mine»()
class Sink:
    def emit(self): ...
class Drawer(Protocol):
    def draw(self): ...
def show(drawer: Drawer): drawer.draw(); Sink().emit()
show(web.Pen())
web.attach(Sink())
`;
  const plain = { 'app.py': code.replace(/«(\w+)\|\w+»/g, '$1') };
  const installed = {
    '.gitignore': '.venv\n',
    '.venv/lib/python3.12/site-packages/web/__init__.py':
      'from .views import *\nclass Pen:\n    def draw(self): ...\ndef attach(sink): sink.emit()\n',
    '.venv/lib/python3.12/site-packages/web/views.py':
      'from core import Base\nclass View(Base):\n    template = None\n    def title(self): self.hook()\n',
    '.venv/lib/python3.12/site-packages/core.py':
      'class Base:\n    def render(self): ...\n    def dispatch(self): ...\n',
  };

  it('refuses what an installed library has, through its imports and bases', () =>
    expectRefusals({ ...plain, ...installed }, [
      ['Page.render', 'show2', /Base, its base from a library, has render/],
      ['Page.template', 'layout', /View.* has template/],
      ['Page.hook', 'step', /has hook/],
      ['Page.own', 'dispatch', /Base.* has dispatch.*another name/],
      ['Mixin.title', 'heading', /has title/],
      ['Drawer.draw', 'paint', /app\.py:16, .* has its own draw/],
    ]));

  it('renames what the library lacks, and lists a value that it may use', async () => {
    await expectRefactoring({ 'app.py': code, ...installed }, rename('Page.own', 'mine'));
    const { edit } = await project({ ...plain, ...installed });
    expect(leftovers(await edit(rename('Sink.emit', 'send')))).toEqual(['app.py:17']);
  });

  it('lists a base that is made at run time', () =>
    expectRefactoring(
      {
        'app.py':
          'import orm\nBase = orm.make_base()\nclass User(Base):\n    def «greet|hail»(self): ...\nUser().«greet|hail»()\n',
      },
      rename('User.greet', 'hail'),
      ['app.py:4'],
    ));

  it('needs force where the base cannot be read', async () => {
    await expectRefusals(plain, [['Page.own', 'mine', /its base View could not be read.*set force/]]);
    await expectRefactoring({ 'app.py': code }, rename('Page.own', 'mine', { force: true }), ['app.py:9']);
  });
});

it('reads the declarations of npm packages, and knows the standard types', async () => {
  const files = {
    '.gitignore': 'node_modules\n',
    'node_modules/lib/package.json': '{"exports":{".":{"types":"./dist/index.d.ts","default":"./dist/index.js"}}}',
    'node_modules/lib/dist/index.d.ts': `export * from './base.js';
export interface Store { load(): void }
export declare function serve(options: { store: Store }): void;
export declare function createLogger(): { warn(): void };
`,
    'node_modules/lib/dist/base.d.ts': 'export declare class Base { start(): void }\n',
    'a.ts': `import { Base, createLogger, serve } from 'lib';
export class Plugin extends Base { start() {} own() { this.start(); } }
export class Disk { load() {} wipe() { this.load(); } }
const disk = new Disk();
serve({ store: disk });
interface Logger { warn(): void }
interface Printer { log(): void }
const made = createLogger(), logger: Logger = made;
const printer: Printer = console;
class Registry extends Map { clear() {} reset() { this.clear(); } }
new Plugin().own(); disk.wipe(); logger.warn(); printer.log(); new Registry().reset();
`,
  };
  await expectRefusals(files, [
    ['Plugin.start', 'begin', /Base.* has start/],
    ['Disk.load', 'read', /a\.ts:5, it is passed to serve, which expects load/],
    ['Logger.warn', 'alert', /a\.ts:8, .* has its own warn/],
    ['Printer.log', 'print', /a\.ts:9/],
    ['Registry.clear', 'empty', /Map.* has clear/],
  ]);
  const { edit } = await project(files);
  const result = await edit(rename('Plugin.own', 'a'), rename('Disk.wipe', 'b'), rename('Registry.reset', 'c'));
  expect(leftovers(result)).toEqual([]);
});

it('refuses a method that the project calls and never implements', async () => {
  const files = {
    'a.ts': `interface Storage { read(): void }
interface Own { write(): void }
const write = () => {};
const own: Own = { write };
export function use(host: any) { const storage: Storage = new host.Storage(); storage.read(); own.write(); }
`,
  };
  await expectRefusals(files, [['Storage.read', 'load', /nothing in the project implements it/]]);
  expect(leftovers(await (await project(files)).edit(rename('Own.write', 'save')))).toEqual([]);
});

it('refuses an unmarked override in Java', async () => {
  const files = {
    'Job.java': `class Job implements Runnable {
  public void run() { step(); }
  public void step() { run(); }
}
`,
    'Page.java': 'import web.View;\nclass Page extends View {\n  public void draw() { draw(); }\n}\n',
  };
  await expectRefusals(files, [
    ['Job.run', 'go', /Runnable.* has run/],
    ['Page.draw', 'paint', /View could not be read/],
  ]);
  expect(leftovers(await (await project(files)).edit(rename('Job.step', 'next')))).toEqual([]);
});
