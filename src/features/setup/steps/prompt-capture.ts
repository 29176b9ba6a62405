// A hook that logs each prompt. It is added only on request.
import { hookEdits } from '../hooks.ts';
import type { Step } from '../step.ts';

export const promptCapture: Step = (client, _project, { mode, capturePrompts }) =>
  mode === 'add' && !capturePrompts
    ? []
    : hookEdits(client, {
        what: 'prompt capture',
        script: 'prompt-hook',
        events: { claude: 'UserPromptSubmit', gemini: 'BeforeAgent' },
      });
