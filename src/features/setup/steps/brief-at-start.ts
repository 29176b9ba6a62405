// A hook that gives the agent the brief when a conversation starts.
import { hookEdits } from '../hooks.ts';
import type { Step } from '../step.ts';

export const briefAtStart: Step = (client) =>
  hookEdits(client, {
    what: 'brief at start',
    script: 'brief-hook',
    events: { claude: 'SessionStart', codex: 'SessionStart', gemini: 'SessionStart', cursor: 'sessionStart' },
  });
