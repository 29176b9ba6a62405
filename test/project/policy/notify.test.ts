// The desktop notification, with a stand-in for `notify-send`.
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { createRepo, tempFolder } from '../../support/repo.ts';

it.runIf(process.platform === 'linux')(
  'tells once of requests that no client can ask about',
  { timeout: 120_000 },
  async () => {
    const folder = tempFolder();
    writeFileSync(join(folder, 'notify-send'), `#!/bin/sh\nprintf '%s\\n' "$@" >> "${folder}/shown"\n`, {
      mode: 0o755,
    });
    const env = { PATH: folder + delimiter + process.env.PATH, WAYLAND_DISPLAY: 'stand-in' };
    const { call } = await createRepo({}, { name: '$(shop)' }).mcp([], { env });
    const write = (path) =>
      call('edit', { changes: [{ op: 'write', path, text: 'a' }] }).catch(({ message }) => message);
    const [, id] = /as request (\w+)/.exec(await write('a.txt'));
    for (const path of ['a.txt', 'b.txt']) await write(path);
    const expected = `--app-name=codelore\n--\nAn agent in $(shop) waits for approval\nRun there: codelore approve ${id}\n`;
    await vi.waitFor(() => expect(readFileSync(join(folder, 'shown'), 'utf8')).toBe(expected), { timeout: 30_000 });
  },
);
