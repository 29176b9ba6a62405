// The background part of the prompt hook. It copies one captured prompt to the issues that it mentions.

import { mirrorPrompt } from '../../features/work/mirror.ts';
import { openProject } from '../../project/project.ts';

const [folder, id = ''] = process.argv.slice(2);
const project = await openProject(folder);
const call = { via: 'cli', signal: AbortSignal.timeout(120_000), maxWaitMs: 0, progress() {} } as const;
await mirrorPrompt(project, id, call).finally(() => project.close());
