// The names that `--client` takes. They have their own file because start-up loads them.
export const CLIENT_NAMES = [
  'claude-code',
  'claude-desktop',
  'codex',
  'gemini',
  'opencode',
  'cursor',
  'vscode',
  'windsurf',
  'cline',
] as const;

export type ClientName = (typeof CLIENT_NAMES)[number];
