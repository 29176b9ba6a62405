// How entries and hooks start codelore. A version manager keeps each Node, with its global packages, in a folder that
// is deleted with that version. In that case they start a small script in codelore's own folder, which finds the newer
// Node.
import { chmodSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ownFolders } from '../../platform/config/folders.ts';
import { writeFileDurably } from '../../platform/files/write.ts';
import { type Launch, launchOf, shellLine } from '../../platform/process/launch.ts';

const launcherFile = (): string => join(ownFolders().data, 'start-node');

/** The script takes the same arguments as Node. Returns undefined if this Node's path survives an upgrade. */
function launcherText(): string | undefined {
  const node = launchOf('codelore', []).command;
  const [, before = '', after = ''] = /^(.*\/)v?\d+\.\d+\.\d+[^/]*(\/.*)$/.exec(node) ?? [];
  if (!before || process.platform === 'win32') return undefined;
  const quoted = (word: string): string => shellLine([word]);
  return `#!/bin/sh
# Written by codelore setup. Starts a script of codelore, also after Node was upgraded.
[ $# -gt 0 ] || exit 1
script=$1
shift
[ -x ${quoted(node)} ] && [ -f "$script" ] && exec ${quoted(node)} "$script" "$@"
for node in "$(command -v node)" ${quoted(before)}*${quoted(after)}; do
  "$node" -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' </dev/null >/dev/null 2>&1 || continue
  for file in "$script" "\${node%/*}/../lib/node_modules/codelore/dist/js/\${script##*/}"; do
    [ -f "$file" ] && exec "$node" "$file" "$@"
  done
done
echo "codelore, or Node 20 or later, is no longer installed. Install it, and run: codelore doctor --fix" >&2
exit 1
`;
}

/** `script` is an entry of the bundle. */
export function stableLaunchOf(script: string, args: readonly string[]): Launch {
  return { ...launchOf(script, args), ...(launcherText() && { command: launcherFile() }) };
}

export function isLauncherStale(): boolean {
  const text = launcherText();
  return !!text && !(existsSync(launcherFile()) && readFileSync(launcherFile(), 'utf8') === text);
}

export function writeLauncher(): void {
  if (!isLauncherStale()) return;
  mkdirSync(dirname(launcherFile()), { recursive: true, mode: 0o700 });
  writeFileDurably(launcherFile(), launcherText() ?? '');
  chmodSync(launcherFile(), 0o700);
}
