// Git's output is masked as `read` masks the files.
import { expect, it } from 'vitest';
import { createRepo, setUserSettings } from '../../support/repo.ts';

const BODY = ['q7Zk', '2mXw', '9RtB', '4nVc'].join('');
const WORD = ['tu', 'lips'].join('');
const HEADER = ['-----BEGIN', 'PRIVATE', 'KEY-----'].join(' ');

function version(number) {
  const lines = Array.from({ length: 20 }, (_, index) => `${BODY.repeat(4)}${index === 10 ? number : index}`);
  return {
    'deploy/key.txt': `${HEADER}\n${lines.join('\n')}\n-----END\n`,
    'deploy/db.yml': `user: shop\r\npassword: ${WORD}${'s'.repeat(number)}\r\n`,
    'locales/nl.json': `{ "password": "wachtwoord", "n": ${number} }\n`,
  };
}

it('hides what read hides, and shows what read shows', async () => {
  setUserSettings({ approval: 'never' });
  const repo = createRepo(version(1));
  repo.git('checkout', '--quiet', '-b', 'side');
  repo.commit('Side', version(2));
  repo.git('checkout', '--quiet', 'main');
  repo.commit('Main', version(3));
  repo.git('merge', '--quiet', '--no-commit', '--strategy=ours', 'side');
  repo.commit('Merge', version(4));
  repo.write(version(5));
  const lore = await repo.open();
  const git = async (line, cwd) => (await lore.run({ command: 'git', args: line.split(' '), cwd })).runs[0].output;
  for (const line of ['diff', 'diff -U0 HEAD~1 HEAD', 'show', 'show side', 'log -p']) {
    const output = await git(line);
    expect(output, line).toMatch(/password: \[masked\][\s\S]*wachtwoord/);
    expect(output, line).not.toMatch(new RegExp(`${BODY}|${WORD}`));
  }
  for (const [line, cwd] of [
    ['diff', 'deploy'],
    ['show side:deploy/db.yml'],
    ['show HEAD side:./db.yml', 'deploy'],
    ['blame deploy/db.yml'],
    ['blame -L 5,12 deploy/key.txt'],
    ['blame --porcelain side -- db.yml', 'deploy'],
  ]) {
    const output = await git(line, cwd);
    expect(output, line).toContain('[masked]');
    expect(output, line).not.toMatch(new RegExp(`${BODY}|${WORD}`));
  }
});
