// The manifest that `brief --write` saves for a team to commit.
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import type { Project } from '../../project/project.ts';
import { writeGenerated } from './generated.ts';
import type { Sections } from './sections/index.ts';

const PATH = '.codelore/project.json';
const VERSION = 1;

function reasonToKeep(present: string): string | undefined {
  const version = Number(/"version":\s*(\d+)/.exec(present)?.[1]);
  return version > VERSION ? `a newer codelore wrote it (format ${version}). Update codelore.` : undefined;
}

/** It holds no time and no counts, so it changes only when the project does. */
export async function saveManifest(
  project: Project,
  { stack, layout, ...rest }: Sections,
  call: Call,
): Promise<string> {
  if (call.via === 'mcp' || call.via === 'rest') {
    throw new LoreError('refused', 'This tool only reads. Ask the user to run `codelore brief --write`.');
  }
  const manifest = {
    version: VERSION,
    ...rest,
    stack: { ...stack, languages: stack?.languages.map(({ name }) => name) },
    layout: { ...layout, folders: layout?.folders.map(({ path }) => path).sort() },
  };
  const text = JSON.stringify(
    manifest,
    (_, value: unknown) => (typeof value === 'string' ? maskSecrets(value) : value),
    2,
  );
  await writeGenerated(project, { path: PATH, text: `${text}\n`, reasonToKeep }, call);
  return PATH;
}
