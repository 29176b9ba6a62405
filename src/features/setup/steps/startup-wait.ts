// Codex begins a turn without a server that takes over a second to start. Marking the server as required would make it
// wait too, but would keep Codex from starting at all once codelore is uninstalled.
import { lineEnding } from '../blocks.ts';
import { type Draft, openDraft } from '../draft.ts';
import type { Step } from '../step.ts';
import { getToml } from '../toml-edit.ts';

const LINE = 'mcp_optional_startup_grace_ms = 10000 # for codelore';

export const hasStartupWait = ({ text }: Draft): boolean =>
  /^[ \t]*["']?mcp_optional_startup_grace_ms["']?[ \t]*=/m.test(text);

export const startupWait: Step = ({ name, file, servers }) =>
  name === 'codex'
    ? [
        {
          file,
          what: 'wait for servers to start',
          essential: true,
          corrects: !!getToml(openDraft(file), [servers, 'codelore']),
          add(draft) {
            // In TOML, a top-level key stands before all tables.
            if (!hasStartupWait(draft)) draft.text = LINE + lineEnding(draft.text) + draft.text;
            return LINE;
          },
          remove(draft) {
            draft.text = draft.text.replace(new RegExp(`^${LINE}(?:\\r?\\n|$)`, 'm'), '');
          },
        },
      ]
    : [];
