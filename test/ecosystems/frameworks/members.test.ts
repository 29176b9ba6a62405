// What a framework generates is a definition, and its uses lead to it.
import { expect, test } from 'vitest';
import { application } from './support.ts';

/** The names of the definitions that surely or probably use each target. */
async function usersOf(files, expected) {
  const { lore } = await application(files);
  const found = {};
  for (const target of Object.keys(expected)) {
    const { edges } = await lore.trace({ target, direction: 'references' });
    const sure = edges.filter(({ certainty }) => certainty !== 'possible');
    found[target] = [...new Set(sure.map(({ from }) => from.replace(/.*#/, '')))].sort();
  }
  return found;
}

test('Rails: scopes, associations, delegates and callbacks', async () => {
  const files = {
    'app/models/story.rb': `class Story < ApplicationRecord
  belongs_to :author, class_name: "User"
  has_many :replies
  has_many :voters, through: :replies
  scope :hot, -> { where(hot: true).recent }
  scope :recent, ->(days = 1) { order(:id) }
  delegate :nick, to: :author, prefix: true
  before_save :tidy, :count, if: [:changed_much?]
  def tidy; end
  def count; end
  def changed_much?; end
end`,
    'app/models/user.rb': 'class User < ApplicationRecord\n  def nick; end\nend',
    'app/models/reply.rb': 'class Reply < ApplicationRecord\n  scope :recent, -> { all }\n  def hide; end\nend',
    'app/feed.rb': `def front = Story.where(a: 1).includes(:author).hot.first.author_nick
def answers = Story.find(1).replies.recent.each { |reply| reply.hide }`,
  };
  const expected = {
    'Story.hot': ['front'],
    'Story.recent': ['Story.hot'],
    'Reply.recent': ['answers'],
    'Story.replies': ['Story.voters', 'answers'],
    'Reply.hide': ['answers'],
    'Story.author': ['Story', 'front'],
    'Story.author_nick': ['front'],
    'User.nick': ['Story.author_nick'],
    'Story.count': ['Story'],
    'Story.changed_much?': ['Story'],
    'app/models/reply.rb#Reply': ['Story.replies'],
  };
  expect(await usersOf(files, expected)).toEqual(expected);
});

test('Rails: the methods of an enum', async () => {
  const files = {
    'app/models/order.rb': `class Order < ApplicationRecord
  enum :status, { open: 0, paid: 1 }, default: :open
  enum :channel, %i[web shop].index_with(&:to_s), prefix: true
  enum size: %w[small large], _suffix: :box
  enum :rank, low: 0, scopes: false
end`,
    'app/till.rb': `def pay = Order.open.first.paid!
def check = Order.find(1).channel_web?
def list = Order.not_large_box.paid
def options = Order.statuses
def cheap = Order.first.low?`,
  };
  const expected = {
    'Order.open': ['pay'],
    'Order.paid!': ['pay'],
    'Order.paid?': [],
    'Order.channel_web?': ['check'],
    'Order.not_large_box': ['list'],
    'Order.statuses': ['options'],
    'Order.low?': ['cheap'],
  };
  expect(await usersOf(files, expected)).toEqual(expected);
});

test('Eloquent: scopes, relations and attributes', async () => {
  const files = {
    'Post.php': `<?php
class Post extends Model {
  public function scopePublished(Builder $query) { return $query->where('a', 1)->recent(); }
  public function scopeRecent($query) {}
  public function author(): BelongsTo { return $this->belongsTo(User::class)->withDefault(); }
}`,
    'User.php': `<?php
class User extends Model {
  public function posts(): HasMany { return $this->hasMany(Post::class); }
  public function getFullNameAttribute() {}
  public function plain() {}
}`,
    'feed.php': `<?php
function front() { return Post::where('b', 2)->published()->first()->author->full_name; }
function own(User $user) { $user->plain; return $user->posts()->recent(); }
function eager() { return User::with(['posts.author'])->get(); }`,
  };
  const expected = {
    scopePublished: ['front'],
    scopeRecent: ['Post.scopePublished', 'own'],
    'Post.author': ['front'],
    getFullNameAttribute: ['front'],
    'User.posts': ['eager', 'own'],
    'User.plain': [],
  };
  expect(await usersOf(files, expected)).toEqual(expected);
});

test("Django's settings", async () => {
  const files = {
    'site/settings.py': 'INSTALLED_APPS = []\nif True:\n    PAGE_SIZE = 20\n',
    'shop/limits.py': 'PAGE_SIZE = 5\n',
    'shop/views.py': `from django.conf import settings
def plain(): return settings.PAGE_SIZE
def careful(): return getattr(settings, "PAGE_SIZE", 1)`,
  };
  const expected = { 'site/settings.py#PAGE_SIZE': ['careful', 'plain'], 'shop/limits.py#PAGE_SIZE': [] };
  expect(await usersOf(files, expected)).toEqual(expected);
});

test("Prisma's client", async () => {
  const files = {
    'prisma/schema.prisma': 'model TeamUser {\n  id Int @id\n  role String\n}\nmodel Team {\n  role String\n}\n',
    'queries.ts': `import prisma from 'db';
export const admins = () => prisma.teamUser.findMany({ where: { role: 'admin' } });
export async function add(tx) { return (await tx.teamUser.create({})).role; }
export const other = (form) => form.teamUser.update();`,
  };
  const expected = {
    'prisma/schema.prisma#TeamUser': ['add', 'admins'],
    'TeamUser.role': ['add', 'admins'],
    'Team.role': [],
  };
  expect(await usersOf(files, expected)).toEqual(expected);
});

test('a handler that is written in place is a definition', async () => {
  const { lore, reached } = await application({
    'app.js': `const app = require('express')();
function list() {}
function save() {}
app.get('/v1.0/orders/:id', (req, res) => list());
app.route('/orders').post(wrap(async (req, res) => {
  save();
}));
$.get('/orders', () => {});`,
    'app.test.js': `test('saves', () => client.post('/orders'));\ntest('lists', () => client.get('/v1.0/orders/1'));`,
    'main.go': 'package main\nimport "net/http"\nfunc main() {\n\thttp.HandleFunc("GET /go", func(w, r) {})\n}',
    'routes/web.php': "<?php\nRoute::get('/php', fn () => 1);",
    'Program.cs': 'var app = WebApplication.Create();\napp.MapGet("/cs", () => 1);',
  });
  const expected = {
    'GET /v1.0/orders/1': 'GET /v1.0/orders/:id',
    'POST /orders': 'POST /orders',
    'GET /go': 'main.GET /go',
    'GET /php': 'GET /php',
    'GET /cs': 'GET /cs',
  };
  expect(await reached(expected)).toEqual(expected);
  const { edges } = await lore.trace({ target: 'GET /v1.0/orders/1', direction: 'callees' });
  expect(edges.map(({ to }) => to)).toEqual(['app.js#list']);
  expect((await lore.impact({ targets: ['app.js#save'] })).tests[0].name).toBe('saves');
  await expect(lore.read({ targets: ['app.js#GET /orders'] })).rejects.toThrow();
});
