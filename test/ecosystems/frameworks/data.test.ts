// Tables, environment variables, jobs and signals.
import { expect, test } from 'vitest';
import { application } from './support.ts';

const SHOP = {
  'shop/__init__.py': '',
  'shop/models.py': `from django.db import models
class Stamped(models.Model):
    class Meta:
        abstract = True
class Order(Stamped):
    total = models.IntegerField()
`,
  'shop/migrations/0001_initial.py': `operations = [migrations.CreateModel(name='Order')]\n`,
  'shop/urls.py': `from django.urls import path\nfrom . import views\nurlpatterns = [path('pay', views.pay)]\n`,
  'shop/views.py': `import os
from django.dispatch import Signal, receiver
from celery import shared_task
from .models import Order
paid = Signal()
def pay(request):
    send_receipt.delay(1)
    paid.send(sender=None)
@shared_task
def send_receipt(id):
    return Order.objects.filter(pk=id), os.environ.get('SMTP_HOST')
@receiver(paid)
def archive(**kwargs):
    cursor.execute('DELETE FROM shop_order')
`,
  'web/schema.prisma': 'model LineItem {\n  id Int @id\n  @@map("line_items")\n}\n',
  'web/items.ts': `const { API_URL } = process.env;\nexport const add = () => prisma.lineItem.create({});\n`,
  'compose.yaml': 'services:\n  web:\n    environment:\n      SMTP_HOST: mail\n',
  'README.md': 'Set `SMTP_HOST`.\n',
  '.env': 'SMTP_HOST=private.internal\n',
};

const usesOf = async (lore, target) =>
  (await lore.read({ targets: [target] })).items[0].uses.map(({ role, path, line }) => `${role} ${path}:${line}`);

test('a table has its model, its migrations, and the code that reads and writes it', async () => {
  const { lore } = await application(SHOP);
  expect((await lore.analyze({ report: 'tables' })).findings.map(({ ref }) => ref)).toEqual([
    'table:line_items',
    'table:shop_order',
  ]);
  expect(await usesOf(lore, 'table:shop_order')).toEqual([
    'model shop/models.py:5',
    'writes shop/views.py:14',
    'reads shop/views.py:11',
    'migration shop/migrations/0001_initial.py:1',
  ]);
  expect(await usesOf(lore, 'table:LineItem')).toEqual(['model web/schema.prisma:1', 'writes web/items.ts:2']);
  await expect(lore.read({ targets: ['table:order_'] })).rejects.toThrow(/nearest: shop_order/);
});

test('saving or deleting a loaded record writes its table', async () => {
  const { lore } = await application({
    ...SHOP,
    'shop/edit.py': `from .models import Order
def rename(request, form, cache):
    found = get_object_or_404(Order, pk=1)
    found.save()
    request.last_order.delete()
    form.save()
    cache.delete('order')
def close(one: Order):
    one.save()
`,
    'app/models/story.rb': 'class Story < ApplicationRecord\n  def hide\n    update!(hidden: true)\n  end\nend',
    'app/stories.rb':
      'class Stories\n  def update\n    @it.destroy\n  end\n  def load\n    @it = Story.find(1)\n  end\nend',
    'blog.py': 'class Post(db.Model): pass\ndef drop(post, seen):\n    db.session.delete(post)\n    seen.add(post)\n',
  });
  const writesOf = async (target) => (await usesOf(lore, target)).filter((use) => use.startsWith('writes')).sort();
  expect(await writesOf('table:Order')).toEqual([
    'writes shop/edit.py:4',
    'writes shop/edit.py:5',
    'writes shop/edit.py:9',
    'writes shop/views.py:14',
  ]);
  expect(await writesOf('table:stories')).toEqual(['writes app/models/story.rb:3', 'writes app/stories.rb:3']);
  expect((await lore.trace({ target: 'Stories.load', to: 'table:stories' })).edges).toHaveLength(1);
  expect(await writesOf('table:post')).toEqual(['writes blog.py:3']);
});

test('a table that a later migration drops or renames is gone, unless that only undoes the migration', async () => {
  const { lore } = await application({
    'migrations/2_start.sql': 'CREATE TABLE old (id int);\nCREATE TABLE draft (id int);\nCREATE TABLE kept (id int);\n',
    'migrations/2_start.down.sql': 'DROP TABLE kept;\n',
    'migrations/10_tidy.sql': 'DROP TABLE IF EXISTS "old";\nALTER TABLE draft RENAME TO final;\n',
    'migrations/11_more.js':
      "exports.up = (k) => k.schema.createTable('more');\nexports.down = (k) => k.schema.dropTable('more');\n",
  });
  const { findings } = await lore.analyze({ report: 'tables' });
  expect(findings.map(({ ref }) => ref)).toEqual(['table:final', 'table:kept', 'table:more']);
});

test('a variable is read, set and documented, and a withheld file adds nothing', async () => {
  const { lore } = await application(SHOP);
  expect((await lore.analyze({ report: 'env' })).findings.map(({ name }) => name)).toEqual(['API_URL', 'SMTP_HOST']);
  expect(await usesOf(lore, 'env:SMTP_HOST')).toEqual([
    'reads shop/views.py:11',
    'sets compose.yaml:4',
    'documents README.md:1',
  ]);
  expect((await lore.trace({ target: 'env:SMTP_HOST' })).edges).toMatchObject([{ from: 'shop/views.py#send_receipt' }]);
});

test('a path leads from a route through a job to a table, and a signal to its receiver', async () => {
  const { lore } = await application(SHOP);
  const { edges } = await lore.trace({ target: 'POST /pay', to: 'table:shop_order' });
  expect(edges.map(({ via }) => via)).toEqual(['job send_receipt', 'table:shop_order']);
  expect((await lore.trace({ target: 'archive' })).edges).toMatchObject([
    { from: 'shop/views.py#pay', via: 'signal paid' },
  ]);
  expect((await lore.analyze({ report: 'architecture' })).remarks[0]).toMatch(/^1 route, 2 tables, 1 job:/);
});
