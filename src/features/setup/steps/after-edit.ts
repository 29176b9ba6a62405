// A hook that checks each edit that the client makes with its own tools.
import { hookEdits } from '../hooks.ts';
import type { Step } from '../step.ts';

export const afterEdit: Step = (client, _project, { mode, editHook }) =>
  mode === 'add' && !editHook
    ? []
    : hookEdits(client, {
        what: 'check after each edit',
        script: 'edit-hook',
        events: { claude: 'PostToolUse', codex: 'PostToolUse', gemini: 'AfterTool', cursor: 'postToolUse' },
        matchers: {
          claude: 'Edit|MultiEdit|Write',
          codex: 'apply_patch',
          gemini: '^(replace|write_file)$',
          cursor: 'Write',
        },
      });
