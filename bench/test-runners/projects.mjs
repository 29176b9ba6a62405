// Tiny projects, one for each way of running tests. In each, `tax` doubles a number and has a test that passes.
// The test of `fee` always fails, so a run that is not narrowed is seen.
const json = JSON.stringify;

const PYTHON = { 'shop/__init__.py': '', 'shop/tax.py': 'def tax(n):\n    return n * 2\n' };
const PYTEST = {
  ...PYTHON,
  'tests/__init__.py': '',
  'tests/test_tax.py': 'from shop.tax import tax\n\ndef test_doubles():\n    assert tax(3) == 6\n',
  'tests/test_fee.py': 'def test_fee():\n    assert False\n',
};
const testCase = (base) => ({
  'shop/test_tax.py': `from ${base} import TestCase\nfrom shop.tax import tax\n\nclass TaxTests(TestCase):\n    def test_doubles(self):\n        self.assertEqual(tax(3), 6)\n`,
  'shop/test_fee.py': `from ${base} import TestCase\n\nclass FeeTests(TestCase):\n    def test_fee(self):\n        self.fail()\n`,
});

function javascript({ script, header = '', ending = 'js', type = 'module', more = {} }) {
  const isModule = type === 'module';
  const load = (name, from) => (isModule ? `import ${name} from '${from}';` : `const ${name} = require('${from}');`);
  const start = `${header}${load('assert', 'node:assert')}\n`;
  return {
    'package.json': json({ type, scripts: { test: script } }),
    [`src/tax.${ending}`]: `${isModule ? 'export ' : ''}function tax(n) {\n  return n * 2;\n}\n${isModule ? '' : 'module.exports = { tax };\n'}`,
    [`test/tax.test.${ending}`]: `${start}${load('{ tax }', `../src/tax.${ending}`)}\ndescribe('tax', () => {\n  it('doubles', () => {\n    assert.equal(tax(3), 6);\n  });\n});\n`,
    [`test/fee.test.${ending}`]: `${start}it('fee', () => {\n  assert.fail();\n});\n`,
    ...more,
  };
}
const NODE_TEST = "import { describe, it } from 'node:test';\n";

const JAVA = {
  'src/main/java/shop/Tax.java':
    'package shop;\npublic class Tax {\n  public static int tax(int n) {\n    return n * 2;\n  }\n}\n',
  'src/test/java/shop/TaxTest.java': `package shop;
import java.util.*;
import org.junit.*;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
@RunWith(Parameterized.class)
public class TaxTest {
  @Parameterized.Parameters public static Collection<Object[]> data() { return Arrays.asList(new Object[][] {{3}, {4}}); }
  @Parameterized.Parameter public int n;
  @Test public void doubles() {
    Assert.assertEquals(2 * n, Tax.tax(n));
  }
}
`,
  'src/test/java/shop/FeeTest.java':
    'package shop;\npublic class FeeTest {\n  @org.junit.Test public void fee() { org.junit.Assert.fail(); }\n}\n',
};
const pom = (id, body) =>
  `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>${id}</artifactId><version>1</version>${body}</project>`;
const JUNIT = (plugins = '') =>
  `<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties><dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version><scope>test</scope></dependency></dependencies>${plugins}`;
const SUREFIRE_3 =
  '<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin></plugins></build>';
const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

const RUBY = { 'lib/tax.rb': 'module Tax\n  def self.tax(n)\n    n * 2\n  end\nend\n' };

/** `needs` are programs on PATH, and `prepare` runs once before the first commit. */
export const PROJECTS = {
  pytest: { needs: ['pytest'], files: { ...PYTEST, 'requirements.txt': 'pytest\n' } },
  'pytest-mixin': {
    needs: ['pytest'],
    files: {
      ...PYTEST,
      'pytest.ini': '[pytest]\n',
      'tests/mixins.py':
        'from shop.tax import tax\n\nclass TaxTests:\n    def test_doubles(self):\n        assert tax(self.n) == 6\n',
      'tests/test_tax.py': 'from tests.mixins import TaxTests\n\nclass TestThree(TaxTests):\n    n = 3\n',
    },
  },
  poetry: {
    needs: ['poetry'],
    prepare: ['poetry', 'install'],
    files: {
      ...inFolder('src', PYTHON),
      'tests/test_tax.py': PYTEST['tests/test_tax.py'],
      'tests/test_fee.py': PYTEST['tests/test_fee.py'],
      'pyproject.toml':
        '[tool.poetry]\nname = "shop"\nversion = "1"\npackages = [{ include = "shop", from = "src" }]\n[tool.poetry.dependencies]\npython = "^3.10"\n[tool.poetry.group.dev.dependencies]\npytest = "*"\n',
    },
  },
  uv: {
    needs: ['uv'],
    prepare: ['uv', 'sync'],
    files: {
      ...PYTEST,
      'pyproject.toml':
        '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.10"\n[dependency-groups]\ndev = ["pytest", "pytest-cov"]\n[tool.pytest.ini_options]\naddopts = "--cov=. --cov-fail-under=100"\n',
    },
  },
  django: {
    needs: ['django-admin'],
    files: {
      ...PYTHON,
      ...testCase('django.test'),
      'requirements.txt': 'django\n',
      'settings.py':
        "SECRET_KEY = ''\nINSTALLED_APPS = ['shop']\nDATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3'}}\n",
      'manage.py':
        "import os, sys\nfrom django.core.management import execute_from_command_line\nos.environ['DJANGO_SETTINGS_MODULE'] = 'settings'\nexecute_from_command_line(sys.argv)\n",
    },
  },
  unittest: { needs: ['python3'], files: { ...PYTHON, ...testCase('unittest') } },
  vitest: { needs: ['vitest'], files: javascript({ script: 'vitest --globals' }) },
  jest: { needs: ['jest'], files: javascript({ script: 'jest --coverage', type: 'commonjs' }) },
  'jest-esm': {
    needs: ['jest'],
    files: javascript({ script: 'node --experimental-vm-modules node_modules/jest/bin/jest.js' }),
  },
  'jest-variable': { needs: ['jest'], files: javascript({ script: 'NODE_OPTIONS=--experimental-vm-modules jest' }) },
  'jest-chain': { needs: ['jest'], files: javascript({ script: 'node --version && jest', type: 'commonjs' }) },
  mocha: { needs: ['mocha'], files: javascript({ script: "mocha --timeout 9000 'test/**/*.test.js'" }) },
  node: { needs: ['node'], files: javascript({ script: 'node --test test/', header: NODE_TEST }) },
  'node-tsx': {
    needs: ['tsx'],
    files: javascript({ script: 'node --import tsx --test test/*.test.ts', header: NODE_TEST, ending: 'ts' }),
  },
  go: {
    needs: ['go'],
    files: {
      'go.mod': 'module shop\n\ngo 1.21\n',
      'tax.go': 'package shop\n\nfunc Tax(n int) int {\n\treturn n * 2\n}\n',
      'tax_test.go':
        '//go:build slow\n\npackage shop\n\nimport "testing"\n\nfunc TestDoubles(t *testing.T) {\n\tif Tax(3) != 6 {\n\t\tt.Fatal("wrong")\n\t}\n}\n',
      'fee_test.go': 'package shop\n\nimport "testing"\n\nfunc TestFee(t *testing.T) { t.Fatal("wrong") }\n',
    },
  },
  cargo: {
    needs: ['cargo'],
    prepare: ['cargo', 'generate-lockfile'],
    files: {
      'Cargo.toml': '[package]\nauthors = ["A"]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': 'pub fn tax(n: i32) -> i32 {\n    n * 2\n}\n',
      'tests/tax.rs': '#[test]\nfn doubles() {\n    assert_eq!(shop::tax(3), 6);\n}\n',
      'tests/fee.rs': '#[test]\nfn fee() {\n    panic!();\n}\n',
    },
  },
  maven: { needs: ['mvn'], files: { ...JAVA, 'pom.xml': pom('shop', JUNIT()) } },
  'maven-modules': {
    needs: ['mvn'],
    files: {
      'pom.xml': pom('all', '<packaging>pom</packaging><modules><module>tax</module></modules>'),
      ...inFolder('tax', { ...JAVA, 'pom.xml': pom('tax', JUNIT(SUREFIRE_3)) }),
    },
  },
  gradle: {
    needs: ['gradle'],
    files: {
      ...JAVA,
      'settings.gradle': "rootProject.name = 'shop'\n",
      'gradle.properties': 'org.gradle.daemon=false\n',
      'build.gradle':
        "plugins { id 'java' }\nrepositories { mavenCentral() }\ndependencies { testImplementation 'junit:junit:4.13.2' }\n",
    },
  },
  rspec: {
    needs: ['bundle', 'rspec'],
    prepare: ['bundle', 'install', '--local'],
    files: {
      ...RUBY,
      Gemfile: "gem 'rspec'\n",
      'spec/tax_spec.rb':
        "require 'tax'\nRSpec.describe Tax do\n  it 'doubles' do\n    expect(Tax.tax(3)).to eq 6\n  end\nend\n",
      'spec/fee_spec.rb': "RSpec.describe 'fee' do\n  it('fails') { raise 'wrong' }\nend\n",
    },
  },
  minitest: {
    needs: ['bundle', 'rake'],
    prepare: ['bundle', 'install', '--local'],
    files: {
      ...RUBY,
      Gemfile: "gem 'minitest'\ngem 'rake'\n",
      Rakefile: "require 'rake/testtask'\nRake::TestTask.new { |task| task.pattern = 'test/*_test.rb' }\n",
      'test/tax_test.rb':
        "require 'minitest/autorun'\nrequire 'tax'\nclass TaxTest < Minitest::Test\n  def test_doubles\n    assert_equal 6, Tax.tax(3)\n  end\nend\n",
      'test/fee_test.rb':
        "require 'minitest/autorun'\nclass FeeTest < Minitest::Test\n  def test_fee\n    raise 'wrong'\n  end\nend\n",
    },
  },
  phpunit: {
    needs: ['phpunit'],
    files: {
      'composer.json': json({ 'require-dev': { 'phpunit/phpunit': '*' } }),
      'phpunit.xml':
        '<phpunit bootstrap="src/Tax.php" cacheResult="false"><testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites></phpunit>',
      'src/Tax.php': '<?php\nclass Tax {\n  public static function of($n) {\n    return $n * 2;\n  }\n}\n',
      'tests/TaxTest.php':
        '<?php\nclass TaxTest extends PHPUnit\\Framework\\TestCase {\n  public function testDoubles() {\n    $this->assertSame(6, Tax::of(3));\n  }\n}\n',
      'tests/FeeTest.php':
        "<?php\nclass FeeTest extends PHPUnit\\Framework\\TestCase {\n  public function testFee() {\n    $this->fail('wrong');\n  }\n}\n",
    },
  },
};
