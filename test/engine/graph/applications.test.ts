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
