// The projects whose tests pytest runs: a library, and two applications whose tests go through an HTTP client.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseXml } from '@rgrove/parse-xml';
import { reportOf, sourcesOf } from './programs.mjs';

/** Stands for every test, where the project does not even load. */
const EVERY_TEST = { id: 'all' };

function failureOf({ attributes: { classname, name } }) {
  const [, module, owner] = /^(.*?\btest_\w+)\.?(.*)$/.exec(classname || name) ?? [];
  if (!module) return EVERY_TEST;
  const title = classname ? [owner, name.replace(/\[.*/s, '')].filter(Boolean).join('.') : undefined;
  return { id: `${classname} ${name}`, path: `${module.replaceAll('.', '/')}.py`, title };
}

const pytestSuite = ({ folder, packages, files = {}, options = [], env, isLong }) => ({
  breaks: { throw: 'raise SystemError', return: 'return' },
  install(root) {
    execFileSync('python3', ['-m', 'venv', `${root}-tools`]);
    execFileSync(`${root}-tools/bin/pip`, ['install', '--quiet', '--no-compile', ...packages(root)], { cwd: root });
    for (const [path, text] of Object.entries(files)) writeFileSync(join(root, path), text);
  },
  functions(root) {
    const script = fileURLToPath(new URL('functions.py', import.meta.url));
    return JSON.parse(execFileSync('python3', [script, ...sourcesOf(root, folder, /\.py$/)], { cwd: root }));
  },
  /** Of a long suite, `related` leaves out the files that never entered the function when all of it ran. */
  run(root, { tests = [], bail = 0, related }) {
    const entered = `${root}.entered.json`;
    const entering =
      isLong && related && (JSON.parse(readFileSync(entered, 'utf8'))[`${related.path} ${related.name}`] ?? []);
    if (entering?.length === 0) return { ran: 0, failed: [] };
    const paths = entering && !entering.includes('') ? entering : [...new Set(tests.map(({ path }) => path))];
    const plugin = isLong && !related && tests.length === 0 ? ['-p', 'entered'] : [];
    const args = (report) => [
      ...['-q', '--tb=no', '--continue-on-collection-errors', `--maxfail=${bail}`, '-p', 'no:cacheprovider'],
      ...[`--junit-xml=${report}`, '-k', tests.map(({ name }) => name).join(' or '), ...plugin, ...options, ...paths],
    ];
    const compiled = { PYTHONDONTWRITEBYTECODE: '', PYTHONPYCACHEPREFIX: `${root}-tools/compiled` };
    const report = reportOf(root, `${root}-tools/bin/pytest`, args, {
      ...compiled,
      ...env,
      PYTHONPATH: fileURLToPath(new URL('.', import.meta.url)),
      ENTERED_REPORT: entered,
    });
    if (/while loading conftest|^SystemError$/m.test(report.stderr ?? '')) return { ran: 0, failed: [EVERY_TEST] };
    if (report.stderr !== undefined) throw new Error(`pytest did not run: ${report.stderr}`);
    const cases = parseXml(report).root.children[0].children.filter(({ name }) => name === 'testcase');
    const failed = cases.filter(({ children }) => children.some(({ name }) => name === 'failure' || name === 'error'));
    return { ran: cases.length, failed: failed.map(failureOf) };
  },
  isFailureOf: ({ title }, test) => !title || title === [...test.suites, test.name].join('.'),
});

export const flask = pytestSuite({
  folder: 'src',
  packages(root) {
    const lock = readFileSync(join(root, 'uv.lock'), 'utf8');
    const pins = 'asgiref blinker click greenlet itsdangerous jinja2 markupsafe pytest python-dotenv werkzeug'
      .split(' ')
      .map((name) => `${name}==${new RegExp(`^name = "${name}"\\nversion = "(.*)"`, 'm').exec(lock)[1]}`);
    return [...pins, '--editable', root];
  },
});

export const flasky = pytestSuite({
  folder: 'app',
  // Its own pins are too old for today's Python.
  packages: () =>
    `bleach==4.1.0 email-validator Faker Flask==2.0.3 Flask-Bootstrap==3.3.7.1 Flask-HTTPAuth==4.8.1 Flask-Login==0.5.0
    Flask-Mail==0.10.0 Flask-Moment==1.0.2 Flask-PageDown==0.4.0 Flask-SQLAlchemy==2.5.1 Flask-WTF==0.15.1
    itsdangerous==2.0.1 Jinja2==3.0.3 Markdown pytest selenium==3.141.0 SQLAlchemy==1.3.24 Werkzeug==2.0.3
    WTForms==2.3.3`.split(/\s+/),
  // That file needs a browser.
  options: ['--ignore=tests/test_selenium.py', '--deselect=tests/test_selenium.py'],
  env: { SERVER_NAME: 'localhost' },
});

export const healthchecks = pytestSuite({
  folder: 'hc',
  packages: () => ['-r', 'requirements.txt', 'pytest', 'pytest-django', 'time-machine'],
  // What its own runner sets. Git ignores the file.
  files: {
    'hc/local_settings.py': `PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
BLOCKING_EMAILS = True
MAILERS = {"default": {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}}
`,
  },
  isLong: true,
  options: ['--ds=hc.settings', '--no-migrations'],
});
