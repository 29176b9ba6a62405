// Credentials reach neither an answer nor the cache, and ordinary code is left alone.
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { maskSecrets } from '../../../src/platform/secrets/mask.ts';
import { newToken } from '../../../src/platform/secrets/tokens.ts';
import { isWithheld } from '../../../src/platform/secrets/withheld.ts';
import { createRepo } from '../../support/repo.ts';
import { filesOf } from '../../support/shop.ts';

const VALUE = ['q7Zk', '2mXw', '9RtB', '4nVc'].join('');
const TOKEN = ['ghp', VALUE.repeat(3)].join('_');
const PEM = (edge) => ['-----', edge, ' RSA PRIVATE', ' KEY-----'].join('');

it.each([
  ['code', `const client = connect("${TOKEN}");`],
  ['code', `const apiKey: string = '${VALUE}';`],
  ['code', `password := "${VALUE}"`],
  ['code', `url = "postgres://app:${VALUE}@db/shop"`],
  ['code', `headers = { Authorization: 'Bearer ${VALUE}${VALUE}' }`],
  ['code', `key = "${PEM('BEGIN')}\\n" +\n  "${VALUE}${VALUE}\\n" +\n  "${VALUE}\\n${PEM('END')}"`],
  ['code', `os.getenv("DB_PASSWORD", "${VALUE}")`],
  ['code', `const word = process.env.DB_PASSWORD || '${VALUE}';`],
  ['code', `#define API_KEY "${VALUE}"`],
  ['code', `connection.setPassword("${VALUE}")`],
  ['code', `DB_PASSWORD_PROD: Optional[str] = """${VALUE}"""`],
  ['code', `CREATE USER app WITH PASSWORD '${VALUE}';`],
  ['code', `connect("Server=db;Pwd=${VALUE};")`],
  ['code', `auth: { user: 'app', pass: '${VALUE}' }`],
  ['text', `ENV DB_PASSWORD ${VALUE}`],
  ['text', `mysql --password ${VALUE}`],
  ['settings', `db:\n  password: ${VALUE} # production`],
  ['settings', `password: |\n  ${VALUE}\n  ${VALUE}\nnext: 1`],
  ['settings', `- name: DB_PASSWORD\n  value: ${VALUE}`],
  ['settings', `{"client_secret": "${VALUE}"}`],
  ['settings', `<password>${VALUE}</password>`],
  ['settings', `//registry.example.com/:_authToken=${VALUE}`],
  ['text', `Run PGPASSWORD=${VALUE} psql`],
  ['text', `${PEM('BEGIN')}\n${VALUE}${VALUE}\n${VALUE}==\n${PEM('END')}`],
])('masks a secret in %s and keeps the lines (%#)', (dialect, text) => {
  const masked = maskSecrets(text, dialect);
  expect(masked).not.toContain(VALUE.slice(0, 6));
  expect(masked.split('\n')).toHaveLength(text.split('\n').length);
  expect(maskSecrets(masked, dialect)).toBe(masked);
});

it.each([
  'DB_PASSWORD',
  'db.password',
  'admin-passwd',
  'SMTP_PASS',
  'dbPassword',
  'X_AUTH_TOKEN',
  'AWS_SECRET_ACCESS_KEY',
])('masks even a plain word after %s', (name) => {
  expect(maskSecrets(`${name} = "tulips"`, 'code')).toBe(`${name} = "[masked]"`);
  expect(maskSecrets(`${name}: tulips`, 'settings')).toBe(`${name}: [masked]`);
});

it.each([
  ['code', 'const password = process.env.DB_PASSWORD;'],
  ['code', 'hash(password, "PBKDF2WithHmacSHA256")'],
  ['code', 'login(user, password=password)'],
  ['code', "const token = 'identifier';"],
  ['code', "labels = { password: 'Enter your password' }"],
  ['code', 'interface Login { password: string; secret?: Buffer }'],
  ['settings', ['password: $', '{{ secrets.DB }}'].join('')],
  ['settings', '"js-token": "^4.0.0",'],
])('leaves ordinary %s alone (%#)', (dialect, text) => {
  expect(maskSecrets(text, dialect)).toBe(text);
});

it('withholds the files that exist to hold credentials, and not their templates', () => {
  const withheld = ['.env', 'a/.ENV.local', 'prod.env', 'id_rsa', 'tls/server.key', '.aws/credentials'];
  const shown = ['.env.example', '.env.local.sample', 'id_rsa.pub', 'src/env.ts', 'src/key.ts', '.env/lib/a.py'];
  expect([...withheld, ...shown].filter(isWithheld)).toEqual(withheld);
});

it('shows a secret in no mode, revision, outline or cache file', async () => {
  const repo = createRepo({
    'old.ts': `export const legacy = "${TOKEN}";\n`,
    'app.ts': `export const github = "${TOKEN}";\n`,
    'config.yml': `db:\n  password: ${VALUE}\n`,
    '.env': `PLAIN=${VALUE}\n`,
    id_rsa: VALUE,
    '.env.example': 'PLAIN=\n',
    '.mcpignore': 'private/\n',
    'private/plan.md': VALUE,
  });
  repo.remove('old.ts');
  repo.commit('Remove');
  symlinkSync('.env', join(repo.root, 'innocent.txt'));
  const lore = await repo.open();
  for (const revision of [undefined, 'HEAD~1']) {
    const answers = [];
    for (const mode of ['text', 'regex', 'auto', 'symbol', 'text']) {
      // Whether a guess matches must not spell the secret out either.
      expect((await lore.search({ query: VALUE.slice(0, 8), mode, revision })).total, mode).toBe(0);
      for (const query of ['github', 'password', 'legacy', 'PLAIN'])
        answers.push(await lore.search({ query, mode, revision }));
    }
    for (const outline of [false, true])
      answers.push(await lore.read({ targets: ['app.ts', 'config.yml', 'github', '.'], outline, revision }));
    expect(JSON.stringify(answers)).toContain('password: [masked]');
    expect(JSON.stringify(answers)).not.toContain(VALUE);
    for (const target of ['.env', '.env:1', '.env#PLAIN', 'id_rsa', 'innocent.txt', 'private/plan.md', '.git/config']) {
      await expect(lore.read({ targets: [target], revision }), target).rejects.toMatchObject({ code: 'withheld' });
    }
  }
  expect(await filesOf(lore, 'HEAD')).toEqual(['.env.example', '.mcpignore', 'app.ts', 'config.yml']);
  const { folder } = (await lore.status()).cache;
  const cached = readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'latin1'))
    .join('')
    .toLowerCase();
  expect([cached.includes('github'), cached.includes(VALUE.toLowerCase())]).toEqual([true, false]);
});

it("masks codelore's own tokens wherever they stand", () => {
  const token = newToken();
  expect(maskSecrets(`It printed ${token} once.`)).not.toContain(token.slice(-40));
});
