// Keeps every test away from the developer's own folders, git settings, tokens and the network.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeEach } from 'vitest';

const sandbox = realpathSync.native(mkdtempSync(join(tmpdir(), 'codelore-test-')));
const OURS =
  /^(GIT_|GH_|GITHUB_|GITLAB_|GLAB_|OPENAI_|ANTHROPIC_|GEMINI_|OLLAMA_|XDG_|DBUS_|DISPLAY|WAYLAND_|PROJECT_ROOT|CLAUDE_|FORCE_COLOR|CODELORE_(?!TEST))/;
for (const name of Object.keys(process.env)) if (OURS.test(name)) delete process.env[name];
mkdirSync(join(sandbox, 'user'));
Object.assign(process.env, {
  CODELORE_TEST_SANDBOX: sandbox,
  CODELORE_OFFLINE: '1',
  HOME: join(sandbox, 'user'),
  USERPROFILE: join(sandbox, 'user'),
  GIT_CONFIG_NOSYSTEM: '1',
});

const freshHome = () => {
  process.env.CODELORE_HOME = mkdtempSync(join(sandbox, 'home-'));
};
freshHome();
beforeEach(freshHome);
afterAll(() => rmSync(sandbox, { recursive: true, force: true, maxRetries: 5 }));
