import { expect, onTestFinished, test } from 'vitest';
import { secretsReport } from '../../../src/features/analysis/secrets.ts';
import { openProject } from '../../../src/project/project.ts';
import { createRepo } from '../../support/repo.ts';

const body = (length) => 'a1B2c3D4'.repeat(20).slice(0, length);
const hex = (length) => 'a1b2'.repeat(20).slice(0, length);
const KINDS = {
  'AWS access key': ['AKIA', body(16).toUpperCase()],
  'GitHub token': ['ghp_', body(36)],
  'GitLab token': ['glpat-', body(20)],
  'Slack token': ['xoxb-', body(24)],
  'Stripe key': ['sk_live_', body(24)],
  'OpenAI or Anthropic key': ['sk-ant-', body(40)],
  'Google key or token': ['AIza', body(35)],
  'npm token': ['npm_', body(36)],
  'PyPI token': ['pypi-AgE', body(60)],
  'Hugging Face token': ['hf_', body(34)],
  'SendGrid key': ['SG.', `${body(22)}.${body(43)}`],
  'Shopify token': ['shpat_', hex(32)],
  'DigitalOcean token': ['dop_v1_', hex(64)],
  'Docker token': ['dckr_pat_', body(27)],
  'Vault token': ['hvs.', body(30)],
  'Groq token': ['gsk_', body(52)],
  'Linear token': ['lin_api_', body(40)],
  'age secret key': ['AGE-SECRET-KEY-1', body(58).toUpperCase()],
  'JSON Web Token': ['eyJ', `${body(12)}.eyJ${body(12)}.${body(12)}`],
  'Slack webhook': ['https://hooks.slack.com/services/', `T0/B0/${body(24)}`],
  'Discord webhook': ['https://discord.com/api/webhooks/1/', body(40)],
  'authorization header': ['Bearer ', body(32)],
  'password in a URL': ['postgres://app:', `${body(12)}@db/app`],
};

async function report(repo, request = {}) {
  const project = await openProject(repo.root);
  onTestFinished(() => project.close());
  return secretsReport(project, request, { via: 'library', signal: project.signal, maxWaitMs: 0, progress() {} });
}

test('names each kind and its line, and never the value', async () => {
  const lines = Object.values(KINDS).map((parts) => `use("${parts.join('')}");`);
  const result = await report(createRepo({ 'src/keys.ts': lines.join('\r\n') }));
  expect(result.findings.map(({ ref, kind }) => [ref, kind])).toEqual(
    Object.keys(KINDS).map((kind, index) => [`src/keys.ts:${index + 1}`, kind]),
  );
  expect(JSON.stringify(result)).not.toMatch(/a1b2/i);
});

test('looks in withheld and git-ignored files, and says where git stands', async () => {
  const key = `-----BEGIN RSA ${'PRIVATE'} KEY-----\n${body(64)}\n${body(64)}\n-----END RSA PRIVATE KEY-----\n`;
  const token = KINDS['GitHub token'].join('');
  const repo = createRepo({
    '.gitignore': '.env\nnode_modules/\n',
    '.mcpignore': 'private/\n',
    '.env': Buffer.from(`\uFEFFPORT=1\r\nGITHUB_TOKEN=${token}\r\n`, 'utf16le'),
    'deploy/id_rsa': key + key,
    'test/login.py': `password = "${body(12)}"\n`,
    'node_modules/a/index.js': `"${token}"`,
    'private/a.ts': `"${token}"`,
    'src/clean.ts': 'const password = process.env.PASSWORD;\n',
  });
  repo.write({ 'config.yml': `db:\n  password: ${body(10)}\n` });
  expect((await report(repo)).findings.map(({ ref, text }) => `${ref} ${text}`)).toEqual([
    'deploy/id_rsa:2 private key, tracked by git',
    'deploy/id_rsa:6 private key, tracked by git',
    'config.yml:2 password, not tracked, and not ignored',
    '.env:2 GitHub token, ignored by git',
    'test/login.py:1 password, tracked by git, may be a sample',
  ]);
  expect((await report(repo, { path: 'src' })).summary).toMatch(/^No secrets found in 1 file/);
});

test('finds an ignored .env outside git too', async () => {
  const repo = createRepo({ '.gitignore': '.env\n', '.env': `DB_PASSWORD=${body(12)}\n` }, { git: false });
  expect((await report(repo)).findings).toMatchObject([{ ref: '.env:1', text: 'password' }]);
});

test('reports the lines that are masked, and no others', async () => {
  const word = ['tu', 'lips'].join('');
  const lore = await createRepo({
    'config/db.yml': `user: shop\npassword: ${word}\n`,
    'config/locales/nl.yml': 'password: wachtwoord\n',
    'config/routes.rb': 'get "/forgot_password" => "login#forgot"\n',
    'bin/backup': `#!/bin/sh\nmysqldump -p${word} shop\n`,
    'sales.ipynb': JSON.stringify({ cells: [{ cell_type: 'code', source: [`password = "${word}"`] }] }),
  }).open();
  const { findings } = await lore.analyze({ report: 'secrets' });
  expect(findings.map(({ ref }) => ref).sort()).toEqual(['bin/backup:2', 'config/db.yml:2', 'sales.ipynb:1']);
  const { hits } = await lore.search({ query: '[masked]', mode: 'text' });
  expect(hits.map(({ path }) => path).sort()).toEqual(findings.map(({ path }) => path).sort());
});
