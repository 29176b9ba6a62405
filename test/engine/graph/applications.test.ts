// Uses that applications make through frameworks, strings and globals must be edges or mentions.
import { expect, test } from 'vitest';
import { Budget } from '../../../src/core/budget.ts';
import { renderTrace } from '../../../src/engine/graph/render.ts';
import { createRepo } from '../../support/repo.ts';

const open = (files) => createRepo(files, { git: false }).open();
const places = (lines) => lines.map(({ path, line }) => `${path}:${line}`);
const mentionsOf = async (lore, target) => places((await lore.trace({ target })).mentions).sort();
const edgesOf = async (lore, target, direction = 'callers') =>
  places((await lore.trace({ target, direction })).edges.map(({ site }) => site));
const deadCodeOf = async (lore) => (await lore.analyze({ report: 'dead-code' })).findings.map(({ name }) => name);

async function textOf(lore, target) {
  const input = { target, direction: 'callers', depth: 1 };
  return renderTrace(await lore.trace(input), input, new Budget(2000));
}

test("a library's value may stand for the project's object in JavaScript, Ruby and PHP, but a module does not", async () => {
  const lore = await open({
    'user.js': 'export class User {\n  follow(other) {}\n}\n',
    'page.js': `import { currentUser } from 'auth';
import * as tailer from 'tailer';
currentUser.follow(1);
tailer.follow(1);
`,
    'member.rb': 'class Member\n  def invite(other); end\nend\n',
    'page.rb': 'Warden.user.invite(1)\nWarden::CURRENT.invite(1)\nSlack.invite(1)\n',
    'Author.php': '<?php\nclass Author {\n  public function publish($post) {}\n}\n',
    'page.php': `<?php
use Vendor\\Auth;
use Vendor\\Queue;
Auth::user()->publish(1);
Auth::$current->publish(1);
Queue::publish(1);
`,
  });
  const doubtsOf = async (target) => [...(await edgesOf(lore, target)), ...(await mentionsOf(lore, target))].sort();
  expect(await doubtsOf('User.follow')).toEqual(['page.js:3']);
  expect(await doubtsOf('Member.invite')).toEqual(['page.rb:1', 'page.rb:2']);
  // A facade passes static calls on to an object, which may be the project's.
  expect(await doubtsOf('Author.publish')).toEqual(['page.php:4', 'page.php:5', 'page.php:6']);
});

test('a line that is an edge by a route is not listed again as not linked', async () => {
  const lore = await open({
    'requirements.txt': 'flask\n',
    'app.py': `from flask import Flask, url_for
app = Flask(__name__)
@app.route('/explore')
def explore():
    return url_for('explore')
`,
    'templates/base.html': `<a href="{{ url_for('explore') }}">x</a>\n`,
  });
  const { edges, mentions, sums } = await lore.trace({ target: 'explore' });
  expect(places(edges.map(({ site }) => site))).toEqual(['app.py:5', 'templates/base.html:1']);
  expect([mentions, sums[0].counts.mention]).toEqual([[], undefined]);
});

test('a name that is written as code inside a longer string is a mention, and a word in a sentence is not', async () => {
  const lore = await open({
    'models.py': `class Message:
    sender = None
sent = relationship(foreign_keys='Message.sender')
newest = relationship(order_by='desc(Message.sender)')
print('Message sent. See docs/Message.md')
`,
    'templates/send.html': `<h1>{{ _('Send Message to you') }}</h1>\n`,
    'src/Entity/Rule.php': '<?php\nnamespace App\\Entity;\nclass Rule {}\n',
    'src/Jobs.php': `<?php
forward('App\\Entity\\Rule::apply');
query('DELETE FROM App\\Entity\\Rule r WHERE r.id = 1');
say('Rule deleted');
`,
    'feed.rb': `class Feed
  def owner_names; end
  def copy
    %i[title owner_names].each { |name| send(name) }
    %w[
      title
      owner_names
    ].each { |name| send(name) }
    raise "owner_names is required"
  end
end
`,
  });
  expect(await mentionsOf(lore, 'Message')).toEqual(['models.py:3', 'models.py:4']);
  expect(await mentionsOf(lore, 'Message.sender')).toEqual(['models.py:3', 'models.py:4']);
  expect(await mentionsOf(lore, 'Rule')).toEqual(['src/Jobs.php:2', 'src/Jobs.php:3']);
  expect(await mentionsOf(lore, 'owner_names')).toEqual(['feed.rb:4', 'feed.rb:7']);
});

test('a function that is put on the global object or on exports is mentioned where it is called from there', async () => {
  const lore = await open({
    'editor.js': `import 'x';
function render() {}
window.render = render;
window.setup = function () {};
`,
    'page.js': "import 'y';\nwindow.render();\nsetup();\ndocument.render();\n",
    'notes.js': 'function update() {}\nexports.update = update;\nexports.update();\n',
  });
  expect(await mentionsOf(lore, 'render')).toEqual(['page.js:2']);
  expect(await mentionsOf(lore, 'setup')).toEqual(['page.js:3']);
  expect(await mentionsOf(lore, 'update')).toEqual(['notes.js:3']);
});

test('the imports of a default export are its importers', async () => {
  const lore = await open({
    'useCart.js': 'export default function useCart() {}\nexport const other = 1;\n',
    'a.js': "import useCart from './useCart';\nuseCart();\n",
    'b.js': "import { other } from './useCart';\n",
    'c.js': "await import('./useCart');\n",
    'wrap.js': 'module.exports = function wrap() {};\n',
    'd.js': "const wrap = require('./wrap');\n",
  });
  expect(await edgesOf(lore, 'useCart.js#useCart', 'importers')).toEqual(['a.js:1', 'c.js:1']);
  expect(await edgesOf(lore, 'useCart.js#useCart', 'references')).toEqual(['a.js:1', 'a.js:2', 'c.js:1']);
  expect((await lore.trace({ target: 'useCart.js#useCart' })).sums[0].counts).toMatchObject({ import: 2, call: 1 });
  expect(await edgesOf(lore, 'wrap.js#wrap', 'importers')).toEqual(['d.js:1']);
});

test('a file that is used without a call is not said to have no users', async () => {
  const lore = await open({
    'Modal.svelte': '<p>Hello</p>\n',
    'limits.js': 'export const MAX = 1;\n',
    'setup.js': 'console.log(1);\n',
    'main.js': "import './setup';\nimport { MAX } from './limits';\nshow(() => import('./Modal.svelte'), MAX);\n",
  });
  expect(await edgesOf(lore, 'Modal.svelte')).toEqual(['main.js:3']);
  expect(await edgesOf(lore, 'limits.js')).toEqual(['main.js:3']);
  expect(await textOf(lore, 'setup.js')).toContain('The file is imported by main.js.');
});

test('a Vue tag of one lower-case word is a component, unless HTML has it', async () => {
  const lore = await open({
    'Sidebar.vue': '<template><nav /></template>\n',
    'Header.vue': '<template><nav /></template>\n',
    'Page.vue': `<template>
  <sidebar></sidebar>
  <header />
</template>
<script setup>
import Sidebar from './Sidebar.vue';
import Header from './Header.vue';
</script>
`,
  });
  expect(await edgesOf(lore, 'Sidebar')).toEqual(['Page.vue:2']);
  expect(await edgesOf(lore, 'Header')).toEqual([]);
});

test('Rails: implicit modules, extended associations, and views that render does not name', async () => {
  const lore = await open({
    'app/controllers/admin/users_controller.rb': `class Admin::UsersController
  def new
    render layout: 'login'
  end
  def show
    render json: current_user, status: 200
  end
end
`,
    'spec/users_spec.rb': 'Admin::UsersController.name\nOther::UsersController.name\n',
    'app/views/admin/users/new.html.erb': '<%= render partial: @note %>\n',
    'app/views/admin/users/show.html.erb': '<p></p>\n',
    'app/views/notes/_note.html.erb': '<p></p>\n',
    'app/models/project.rb': 'class Project < ApplicationRecord\nend\n',
    'app/models/user.rb': `class User < ApplicationRecord
  has_many :projects do
    def alphabetize; end
  end
  def tidy
    projects.alphabetize
  end
end
`,
  });
  expect(await edgesOf(lore, 'UsersController', 'references')).toEqual(['spec/users_spec.rb:1']);
  expect(await edgesOf(lore, 'app/views/admin/users/new.html.erb')).toEqual([
    'app/controllers/admin/users_controller.rb:2',
  ]);
  expect(await edgesOf(lore, 'app/views/admin/users/show.html.erb')).toEqual([]);
  expect(await edgesOf(lore, 'app/views/notes/_note.html.erb')).toEqual(['app/views/admin/users/new.html.erb:1']);
  expect(await mentionsOf(lore, 'alphabetize')).toEqual(['app/models/user.rb:6']);
});

const NESTED_HEREDOC = `class Agent
  about <<~MD
    #{
      describe('text', <<~MD)
        "filter": "x",
      MD
    }
  MD

  def work
    Runner.connect
  end
end
`;

test.each(['\n', '\r\n'])('a heredoc inside a heredoc does not hide the rest of a Ruby file (%j)', async (lineEnd) => {
  const lore = await open({
    'runner.rb': 'class Runner\n  def self.connect; end\nend\n',
    'agent.rb': NESTED_HEREDOC.replaceAll('\n', lineEnd),
  });
  expect(await lore.trace({ target: 'Runner.connect' })).toMatchObject({
    edges: [{ from: 'agent.rb#Agent.work' }],
    gaps: [],
  });
});

test('code that a syntax error turns into a string is a mention, and the answer names the file', async () => {
  const lore = await open({
    'runner.rb': 'class Runner\n  def self.connect; end\nend\n',
    'agent.rb': 'class Agent\n  about <<~MD\n    Text\n  def work\n    Runner.connect\n  end\nend\n',
  });
  const text = await textOf(lore, 'Runner.connect');
  expect(text).toMatch(/5 +Runner.connect +\| in code that could not be parsed/);
  expect((await lore.trace({ target: 'Runner.connect' })).gaps[0].message).toContain('agent.rb');
});

test("a template's name without its endings is shown where code passes it on", async () => {
  const lore = await open({
    'app/views/todos/_edit_form.html.erb': '<p id="edit_form"></p>\n',
    'app/views/todos/edit.js.erb': "<%= js_render('edit_form') %>\n<%= js_render('notes/edit_form') %>\n",
    'app/views/notes/edit.js.erb': "<%= js_render('edit_form') %>\n<%= js_render('todos/edit_form') %>\n",
    'resources/views/components/icon/star.blade.php': '<svg></svg>\n',
    'config/icons.php': "<?php\nreturn ['icon' => 'icon.star', 'name' => 'star'];\n$other = 'star';\n",
  });
  expect(await mentionsOf(lore, 'app/views/todos/_edit_form.html.erb')).toEqual([
    'app/views/notes/edit.js.erb:2',
    'app/views/todos/edit.js.erb:1',
  ]);
  expect(await textOf(lore, 'resources/views/components/icon/star.blade.php')).toMatch(
    /no call is linked, but see below[\s\S]*Not linked:\nconfig\/icons.php\n *2 .*$/,
  );
});

test('a method without callers shows the strings from which code may build its name', async () => {
  const lore = await open({
    'Export.php': `<?php
class Export {
  function run($format) { return $this->{'produce' . ucfirst($format)}(); }
  function produceXml() { return 'produce'; }
}
`,
    'links.rb': 'class Links\n  def to(kind)\n    send("#{kind}_url")\n  end\n  def home_url; end\nend\n',
  });
  expect(await mentionsOf(lore, 'produceXml')).toEqual(['Export.php:3']);
  expect(await mentionsOf(lore, 'home_url')).toEqual(['links.rb:3']);
});

test('a class that only a framework creates says so', async () => {
  const lore = await open({
    Gemfile: "gem 'rails'\n",
    'config/routes.rb': "Rails.application.routes.draw do\n  get '/status', to: 'status#show'\nend\n",
    'app/controllers/status_controller.rb': 'class StatusController\n  def show; end\nend\n',
    'Cleanup.php': '<?php\nuse Vendor\\Command;\nclass Cleanup extends Command {}\n',
    'Texts.cs': 'static class Texts {\n  public static int Words(this string text) => 0;\n}\n',
  });
  expect(await textOf(lore, 'StatusController')).toContain('Its methods handle GET /status.');
  expect(await textOf(lore, 'Cleanup')).toContain('It extends Command from outside the project');
  expect(await textOf(lore, 'Texts')).toContain('extension methods');
});

test("dead code leaves out objects that are handed to a library, emails, and a bundle's small chunks", async () => {
  const lore = await open({
    'package.json': '{"private":true}',
    'main.js': `import { TableEditor, serve } from 'tables';
class Adapter { deleteLine() {} }
class Sessions { touchEntry() {} }
class Own { neverCalled() {} }
const adapter = new Adapter();
new TableEditor(adapter);
serve({ store: new Sessions() });
console.log(new Own());
`,
    'emails/welcome.jsx': 'export default function Welcome() {}\n',
    'assets/chunk.js': `import 'x';function q(){}${'console.log(1);'.repeat(80)}`,
  });
  expect(await deadCodeOf(lore)).toEqual(['neverCalled']);
  expect(await textOf(lore, 'deleteLine')).toContain('is passed to a library');
  expect(await textOf(lore, 'Welcome')).toContain('may load the file by its path');
});

test('the key of a store is no request, even where a route would match any word', async () => {
  const lore = await open({
    'package.json': '{"dependencies":{"express":"5"}}',
    'server.js': "const app = require('express')();\nfunction redirect() {}\napp.get('/:id', redirect);\n",
    'store.js': "redis.client.get('/abc');\nclient.get('any-user');\nclient.get('/abc');\n",
  });
  expect(await edgesOf(lore, 'redirect')).toEqual(['store.js:3']);
});

test("Hugo's partial is a file, and not a template that another file defines", async () => {
  const lore = await open({
    'site/layouts/page.html': '{{ .Title }}\n{{ partial "footer" . }}\n',
    'site/layouts/partials/footer.html': '{{ .Title }}\n',
    'mail/base.html': '{{ define "footer" }}{{ end }}\n',
  });
  expect(await edgesOf(lore, 'site/layouts/partials/footer.html')).toEqual(['site/layouts/page.html:2']);
  expect(await edgesOf(lore, 'mail/base.html#footer')).toEqual([]);
});

test('a required module stands for what it exports, also where it is not called', async () => {
  const lore = await open({
    'auth.js': 'function auth() {}\nmodule.exports = auth;\n',
    'cache.js':
      'function Cache() {\n  this.clear = function () {};\n  return new Map();\n}\nmodule.exports = new Cache();\n',
    'a.js': "const auth = require('./auth');\nuse(auth);\nrequire('./cache').clear();\n",
    'index.js': "module.exports = require('./cache');\n",
    'c.js': "require('./index').clear();\n",
    'b.js': "const guard = require('./auth');\nuse(guard);\n",
  });
  expect(await edgesOf(lore, 'auth.js#auth', 'references')).toEqual(['a.js:1', 'a.js:2', 'auth.js:2', 'b.js:1']);
  expect(await mentionsOf(lore, 'auth.js#auth')).toEqual(['b.js:2']);
  expect(await mentionsOf(lore, 'clear')).toEqual(expect.arrayContaining(['a.js:3', 'c.js:1']));
});

test("markup that names a controller's method is a mention of it", async () => {
  const lore = await open({
    'controllers/clipboard_controller.js': 'export default class extends Controller {\n  copy() {}\n}\n',
    'views/show.html.erb': `<a data-action="click->clipboard#copy"></a>
<%= button data: { action: "clipboard#copy" } %>
<a href="/help#copy">copy</a>
`,
  });
  expect(await mentionsOf(lore, 'copy')).toEqual(['views/show.html.erb:1', 'views/show.html.erb:2']);
});

test('a key that sets an association or calls a setter is a mention of it', async () => {
  const lore = await open({
    'user.rb': 'class User < ApplicationRecord\n  belongs_to :last_chat\n  def speed=(value); end\nend\n',
    'job.rb': 'user.update!(last_chat: nil)\nUser.new(speed: 1)\nUser.new(:speed => 1)\nputs user.speed\n',
  });
  expect(await mentionsOf(lore, 'last_chat')).toEqual(['job.rb:1']);
  expect(await mentionsOf(lore, 'user.rb:3')).toEqual(['job.rb:2', 'job.rb:3']);
});

test('a page says that it is loaded by its path, and a layout shows the front matter that names it', async () => {
  const lore = await open({
    'src/pages/about.astro': '<p>About</p>\n',
    'src/layouts/Article.astro': '<slot />\n',
    'src/pages/terms.md': "---\nlayout: '~/layouts/Article.astro'\n---\nArticle 1\n",
  });
  expect(await textOf(lore, 'src/pages/about.astro')).toContain('may load the file by its path');
  expect(await mentionsOf(lore, 'Article')).toEqual(['src/pages/terms.md:2']);
});

test('a page that the server names by its path is mentioned there, and a label of the same word is not', async () => {
  const lore = await open({
    'js/Pages/Vault/Create.vue': "<template><p>{{ t('Create') }}</p></template>\n",
    'js/Pages/Home.vue': '<template><p /></template>\n',
    'routes.php':
      "<?php\nInertia::render('Vault/Create');\nInertia::render('User/Create');\nInertia::render('Home');\n",
  });
  expect(await mentionsOf(lore, 'js/Pages/Vault/Create.vue')).toEqual(['routes.php:2']);
  expect(await mentionsOf(lore, 'js/Pages/Home.vue')).toEqual(['routes.php:4']);
});

test("a Vue class component's template calls its members and those of its mixins, and its hooks are not dead", async () => {
  const lore = await open({
    'package.json': '{"private": true}',
    'main.js': "import List from './List.vue';\nmount(List);\n",
    'paging.ts': 'export default class Paging {\n  get isLast() { return true }\n}\n',
    'List.vue': `<template><a v-if="isLast" @click="closeList" /></template>
<script lang="ts">
import { Component, Mixins } from 'vue-property-decorator'
import Paging from './paging'
@Component
export default class List extends Mixins(Paging) {
  closeList() { return this.isLast }
  private mounted() {}
  private leftOver() {}
}
</script>`,
    'Later.vue': `<template><a @click="openList" /></template>
<script>
class Later { openList() {} }
export default Later
</script>`,
    'Wrapped.vue': `<template><a @click="showList" /></template>
<script>
class Wrapped { showList() {} }
export default wrap(Wrapped)
</script>`,
  });
  expect(await edgesOf(lore, 'closeList')).toEqual(['List.vue:1']);
  expect(await edgesOf(lore, 'isLast')).toEqual(['List.vue:1', 'List.vue:7']);
  expect(await edgesOf(lore, 'openList')).toEqual(['Later.vue:1']);
  expect(await mentionsOf(lore, 'showList')).toEqual(['Wrapped.vue:1']);
  expect((await deadCodeOf(lore)).filter((name) => /mounted|leftOver/.test(name))).toEqual(['leftOver']);
});

test("a store's function is mentioned where a string names it by its folders, but not by a URL", async () => {
  const lore = await open({
    'store/cart/items/actions.js': 'export const actions = {\n  remove() {},\n  removeAll() {},\n};\n',
    'page.js': `import store from 'vuex';
store.dispatch('cart/items/remove');
store.dispatch('users/remove');
fetch('/cart/items/remove');
store.dispatch(id + '/removeAll');
`,
  });
  expect(await mentionsOf(lore, 'remove')).toEqual(['page.js:2']);
  expect(await mentionsOf(lore, 'removeAll')).toEqual(['page.js:5']);
});

test("a default export in a template's script, and a method added to a built-in type, are mentions", async () => {
  const lore = await open({
    'ShopCalendar.js': 'export default class ShopCalendar {}\n',
    'templates/month.html.twig': '<script>\nconst calendar = new ShopCalendar({{ id }});\n</script>\n',
    'plugins.js': 'Function.prototype.throttle = function () {};\n',
    'page.js': 'function update() {}\non(update.throttle(10));\n',
  });
  expect(await mentionsOf(lore, 'ShopCalendar')).toEqual(['templates/month.html.twig:2']);
  expect(await mentionsOf(lore, 'throttle')).toEqual(['page.js:2']);
});

test("a function is mentioned where it is unpacked from a context's array or a hook's result", async () => {
  const lore = await open({
    'provider.jsx': `export function Provider() {
  const enterList = () => {};
  return <Shortcuts.Provider value={[enterList]} />;
}
export function useLoader() {
  function loadMore() {}
  return { loadMore };
}
`,
    'list.jsx': `import { useLoader } from './provider';
export function List() {
  const [enterList] = useContext(Shortcuts);
  const { loadMore } = useLoader();
  watch(loadMore);
}
export const other = (enterList) => enterList;
`,
  });
  expect(await mentionsOf(lore, 'enterList')).toEqual(['list.jsx:3']);
  expect(await textOf(lore, 'enterList')).toContain('it may be called by another name');
  expect(await mentionsOf(lore, 'loadMore')).toEqual(['list.jsx:5']);
});

test('a setter lists the form that names its property, in a trace, an impact and a rename', async () => {
  const lore = await createRepo({
    'src/User.php': '<?php\nclass User {\n  public function setEmail($email) {}\n  public function getAge() {}\n}\n',
    'src/UserType.php': "<?php\n$builder->add('email');\n$resolver->setDefaults(['data_class' => User::class]);\n",
    'src/ShopType.php': "<?php\n$builder->add('email');\n",
  }).open();
  expect(await mentionsOf(lore, 'setEmail')).toEqual(['src/UserType.php:2']);
  expect(places((await lore.impact({ targets: ['setEmail'] })).mentions)).toEqual(['src/UserType.php:2']);
  const changes = [{ op: 'rename', target: 'setEmail', to: 'setAddress' }];
  expect(places((await lore.edit({ changes, dryRun: true })).refactorings[0].leftovers)).toEqual([
    'src/UserType.php:2',
  ]);
  expect(await textOf(lore, 'getAge')).toContain('a serializer or a template may call it for the property "age"');
});

test('where nothing calls it, a trace points to implementations, a base, or the loading of a folder', async () => {
  const lore = await open({
    'lib.rs': `pub trait Saveable { fn unsave(); }
pub struct Post;
impl Saveable for Post { fn unsave() {} }
pub fn run() { Post::unsave(); }
`,
    'Widget.php': '<?php\ninterface Widget {}\nclass UserTotal implements Widget {}\n',
    'modules/pinia.js': 'export const install = () => {};\n',
  });
  expect(await textOf(lore, 'Saveable.unsave')).toContain('Trace Post.unsave');
  expect(await textOf(lore, 'UserTotal')).toContain('a subtype of Widget');
  expect(await textOf(lore, 'install')).toContain('with its whole folder');
});

test('a ViewComponent of any name renders the template beside it', async () => {
  const lore = await open({
    'app/components/card.rb': 'class Card < ViewComponent::Base\n  def heading; end\nend\n',
    'app/components/card.html.erb': '<%= heading %>\n',
    'app/models/card.rb': 'module Shop\n  class Card < ApplicationRecord; end\nend\n',
  });
  expect(await edgesOf(lore, 'app/components/card.html.erb')).toEqual(['app/components/card.rb:1']);
  expect(await edgesOf(lore, 'heading')).toEqual(['app/components/card.html.erb:1']);
});

test("a method that a Ruby block adds to a library's class is no global function", async () => {
  const lore = await open({
    'config/storage.rb': 'ActiveSupport.on_load(:blob) do\n  def delete; end\nend\ndef helper; end\n',
    'request.rb': "delete '/users/1'\nhelper\n",
  });
  const { edges } = await lore.trace({ target: 'delete' });
  expect(edges.filter(({ certainty }) => certainty !== 'possible')).toEqual([]);
  expect(await edgesOf(lore, 'helper')).toEqual(['request.rb:2']);
});

test("dead code spares what a trait, a conditional attribute or a handler's receiver may use", async () => {
  const lore = await open({
    'Kernel.php': `<?php
class Kernel extends Vendor\\Base {
  use Vendor\\KernelTrait;
  private function configureRoutes() {}
}
class Plain extends Vendor\\Base {
  private function leftInPhp() {}
}
`,
    'src/main.rs': `#[cfg_attr(any(unix, windows), global_allocator)]
static GLOBAL: Alloc = Alloc;
#[cfg_attr(unix, allow(unused))]
static LEFT_IN_RUST: u8 = 0;
fn main() {}
`,
    'package.json': '{"private": true}',
    'stamp.js': 'export class Stamp {\n  finish() {}\n}\nexport class Pen {\n  draw() {}\n  leftInJs() {}\n}\n',
    'main.js': "import { Pen, Stamp } from './stamp.js';\noptions.stamp = new Stamp();\nnew Pen().draw();\n",
  });
  expect((await deadCodeOf(lore)).sort()).toEqual(['LEFT_IN_RUST', 'leftInJs', 'leftInPhp']);
});

test('an impact does not list a line that a route links as not linked', async () => {
  const lore = await createRepo({
    'app.py': "from flask import Flask\napp = Flask(__name__)\n@app.route('/all')\ndef list_all():\n    pass\n",
    'templates/base.html': `<a href="{{ url_for('list_all') }}">x</a>\n`,
  }).open();
  const { dependents, mentions } = await lore.impact({ targets: ['list_all'] });
  expect([places(dependents.map(({ site }) => site)), mentions]).toEqual([['templates/base.html:1'], []]);
});

test('routes name the lines that look like routes but were not read, and leave out inline tests', async () => {
  const lore = await open({
    'views.py': "from own import app\n@app.route('/a')\ndef a():\n    pass  # @app.route('/b')\n",
    'web.go': 'package web\nfunc routes(m *own.Router) {\n\tm.Get("/c", show)\n}\n',
    'client.js': "axios.post('/d', data);\n",
    'src/main.rs': `use actix_web::{web, App};
fn main() { App::new().route("/e", web::get().to(show)); }
async fn show() {}
#[test]
fn serves() { App::new().route("/f", web::get().to(show)); }
`,
  });
  const { findings, gaps } = await lore.analyze({ report: 'routes' });
  expect(findings.map(({ ref }) => ref)).toEqual(['GET /e']);
  expect(gaps).toMatchObject([{ message: expect.stringMatching(/2 lines .* views\.py:2(,| and) web\.go:3\./) }]);
  await expect(lore.read({ targets: ['GET /a'] })).rejects.toThrow('views.py:2');
});

test('a handler is told from the middleware that is passed beside it', async () => {
  const lore = await open({
    'go.mod': 'module shop\n',
    'main.go': `package main
import (
	"net/http"
	"github.com/go-chi/chi/v5"
	"example.com/chain"
)
func auth(next chain.Handler) chain.Handler { return next }
func show(w http.ResponseWriter, r *http.Request) {}
func main() {
	r := chi.NewRouter()
	guards := []chain.Middleware{auth}
	r.Get("/a", chain.ToHandlerFunc(show, guards...))
	r.Get("/b", chain.ToHandlerFunc(show, auth))
}
`,
  });
  const { findings } = await lore.analyze({ report: 'routes' });
  expect(findings.map(({ handler }) => handler)).toEqual(['main.go#show', 'main.go#show']);
});

test('a component whose tag is in a string, a store that Nuxt loads and a computed shell function are not dead', async () => {
  const empty = '<template><p /></template>\n';
  const lore = await open({
    'package.json': '{"private": true}',
    'nuxt.config.js': 'export default { components: true };\n',
    'components/modals/tabs/Match.vue': empty,
    'components/readers/book/Pdf.vue': empty,
    'components/UserCard.vue': empty,
    'pages/index.vue': `<template><component :is="tab" class="user-card" /></template>
<script setup>
const tab = open ? 'modals-tabs-match' : 'readers-book-' + type
</script>`,
    'store/user.js': 'export const getters = {};\n',
    'service.sh': `start_cmd="\${name}_start"\nshop_start() { :; }\nshop_halt() { :; }\n`,
  });
  expect(await mentionsOf(lore, 'components/modals/tabs/Match.vue')).toEqual(['pages/index.vue:3']);
  expect((await deadCodeOf(lore)).sort()).toEqual(['UserCard', 'shop_halt']);
  expect((await lore.analyze({ report: 'orphans' })).findings.map(({ ref }) => ref)).toEqual([
    'components/UserCard.vue',
  ]);
});
