import { expect, test } from 'vitest';
import { purposeOf } from '../../src/engine/indexer/purpose.ts';
import { classifierOf } from '../../src/project/classifier.ts';
import { subjectOf } from '../../src/project/test-names.ts';
import { createRepo, tempFolder } from '../support/repo.ts';

const USUAL = {
  source: `src/doc/render.ts src/spec/parse.ts src/samples/rate.py lib/demo/mode.rb app/models/doc/page.rb internal/dist/normal.go
    packages/ui/src/docs/page.ts src/main/java/com/example/test/Runner.java src/SpeedTest.tsx src/db/migrations/runner.ts
    src/i18n/index.ts src/lang/go/parse.ts src/messages/db.ts app/views/user.py src/history.ts`,
  test: `tests/a.py spec/models/user_spec.rb spec/support/helper.rb src/a.spec.ts src/__tests__/a.ts pkg/a_test.go test_a.py
    src/test/java/A.java src/UserTests.cs cypress/e2e/a.cy.ts web/conftest.py tests/templates/a.html test/fixtures/a.json`,
  example: 'examples/app/src/main.ts docs/conf.py samples/a.go benchmarks/run.py',
  vendored: 'vendor/a/b.go static/app.min.js dist/index.js src/pip/_vendor/six.py',
  generated: 'api/user.pb.go api/user_pb2.py src/__generated__/types.ts src/routeTree.gen.ts Form.Designer.cs',
  template: `app/views/users/show.html.erb app/templates/news/list.html resources/views/home.blade.php views/index.hbs
    src/main/resources/templates/owners/form.html src/app/user.component.html app/templates/mail/confirm.txt
    src/app.html web/index.html`,
  translation: `locale/de/LC_MESSAGES/django.po config/locales/devise.en.yml src/i18n/pt-BR.ts public/intl/messages/de-DE.json
    lang/en/auth.php src/main/resources/messages/messages_de.properties frontend/lang/messages/fr-FR.json`,
  migration: `shop/migrations/0001_initial.py db/migrate/20240101000000_add_users.rb alembic/versions/ae1027a6acf_add.py
    prisma/migrations/01_init/migration.sql src/main/resources/db/migration/V1__init.sql migrations/sqlite/2018-01-14_a/up.sql`,
  docs: 'README.md docs/guide.md src/doc/notes.md newsletter.md',
  log: 'CHANGELOG.md LICENSE changes/12.txt',
  settings: 'block.json blocks/clock.json unlock.yaml config/app.yml',
  data: 'package-lock.json pnpm-lock.yaml packages.lock.json yarn.lock users.csv htmlcov/shop_py.html',
};

test.each(Object.entries(USUAL))('the usual names of %s files', (purpose, paths) => {
  const classifier = classifierOf({ root: tempFolder() });
  const found = paths.split(/\s+/).map((path) => [path, purposeOf(classifier, path)]);
  expect(found.filter((pair) => pair[1] !== purpose)).toEqual([]);
});

test('samples, and folders whose manifests do not describe the project', () => {
  const { isSample, isAuxiliary } = classifierOf({ root: tempFolder() });
  const samples = ['examples/a/a.test.ts', 'test/fixtures/a/package.json', 'packages/create/template-vue/package.json'];
  const others = ['e2e/package.json', '.github/actions/a/package.json'];
  const all = [...samples, ...others, 'package.json', 'web/package.json', 'src/samples/package.json'];
  expect(all.filter(isSample)).toEqual(samples);
  expect(all.filter(isAuxiliary)).toEqual([...samples, ...others]);
});

test('a test and its subject share a name', () => {
  const paths = ['user_cache.py', 'test_user_cache.py', 'UserCacheTest.java', 'user-cache/index.spec.ts'];
  expect(new Set(paths.map(subjectOf))).toEqual(new Set(['usercache']));
});

test('dead code is found in src/doc, and codelore.json overrules a path while the project is open', async () => {
  const unused = (name) => `def _${name}():\n    return 1\n`;
  const repo = createRepo({
    'src/doc/a.py': unused('in_doc'),
    'src/spec/b.py': unused('in_spec'),
    'src/samples/c.py': unused('in_samples'),
    'demo/d.py': unused('in_demo'),
  });
  const lore = await repo.open();
  const dead = async () =>
    JSON.stringify((await lore.analyze({ report: 'dead-code' })).findings)
      .match(/(?<=#_)in_\w+/g)
      .sort();
  expect(await dead()).toEqual(['in_doc', 'in_samples', 'in_spec']);
  repo.write({ 'codelore.json': JSON.stringify({ files: { source: ['demo/'], vendored: ['src/s*/'] } }) });
  expect(await dead()).toEqual(['in_demo', 'in_doc']);
});
