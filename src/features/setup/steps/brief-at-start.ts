// Hooks that give the brief to an agent when its conversation starts, and to each subagent.
import { hookEdits } from '../hooks.ts';
import type { Step } from '../step.ts';

export const briefAtStart: Step = (client) => [
  ...hookEdits(client, {
    what: 'brief at start',
    script: 'brief-hook',
    events: { claude: 'SessionStart', codex: 'SessionStart', gemini: 'SessionStart', cursor: 'sessionStart' },
  }),
  ...hookEdits(client, {
    what: 'brief for subagents',
    script: 'brief-hook',
    args: ['subagent'],
    events: { claude: 'SubagentStart', codex: 'SubagentStart' },
  }),
];
