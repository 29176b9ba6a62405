// The table of MCP clients. An entry holds this machine's paths, so it goes in the user's own file if possible.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { namesIn, parseFile } from '../../ecosystems/disk.ts';
import { at, parseJsonLeniently, strings } from '../../ecosystems/parse.ts';
import { isOnPath } from '../../platform/process/launch.ts';
import { confine } from '../../platform/workspace/paths.ts';
import type { ClientName } from './client-names.ts';

export interface Client {
  name: ClientName;
  label: string;
  /** It is installed if one of these exists, or `program` is on PATH. */
  marks: string[];
  program?: string;
  /** JSON with comments, or TOML by its ending. A relative path is the project's. */
  file: string;
  /** The file that its older versions read. An entry there is kept current, and is copied to `file`. */
  formerFile?: string;
  /** The name of its entry, if that is not `codelore`. */
  entryName?: string;
  /** The key that holds its servers. */
  servers: string;
  /** Further keys of a new entry. */
  extra?: Record<string, unknown>;
  /** Whether an entry has the program and its arguments in one list, and `environment` for `env`. */
  oneList?: boolean;
  /** How the server learns the project: it is started there, the client fills in a variable, or the entry names one. */
  root: 'cwd' | 'variable' | 'named';
  /** Without an editor of its own, it gets every tool. */
  noEditor?: boolean;
  /** Whether it asks the user before each call, unless they have told it not to. `partly`: only some of its programs do. */
  confirmsCalls?: true | 'partly';
  /** The project's instruction files that it can read, the preferred first. */
  reads: string[];
  hooks?: { file: string; dialect: 'claude' | 'codex' | 'gemini' | 'cursor' };
  /** What the user should know once it is set up. */
  note?: string;
}

// biome-ignore lint/suspicious/noTemplateCurlyInString: the client fills it in.
export const WORKSPACE_VARIABLE = '${workspaceFolder}';

const firstExisting = (usual: string, ...others: string[]): string => [usual, ...others].find(existsSync) ?? usual;

/** Windows gives the packaged Claude Desktop a private copy of its folder. */
function packagedClaudeFolders(localAppData: string): string[] {
  const packages = join(localAppData, 'Packages');
  const names = namesIn(packages).filter((name) => name.startsWith('Claude_'));
  return names.map((name) => join(packages, name, 'LocalCache/Roaming/Claude'));
}

/** Gemini CLI reads only GEMINI.md, unless its settings name other files. */
function geminiInstructionFiles(settingsFile: string): string[] {
  const named = strings.parse([at(parseFile(settingsFile, parseJsonLeniently), 'context', 'fileName')].flat());
  return named.length > 0 ? named : ['GEMINI.md'];
}

export function knownClients(env = process.env, platform = process.platform, home = homedir()): Client[] {
  const xdg = resolve(env.XDG_CONFIG_HOME || join(home, '.config'));
  const roaming = env.APPDATA || join(home, 'AppData/Roaming');
  const apps = platform === 'darwin' ? join(home, 'Library/Application Support') : platform === 'win32' ? roaming : xdg;
  const claude = resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude'));
  const claudeFile = resolve(env.CLAUDE_CONFIG_DIR || home, '.claude.json');
  const codex = resolve(env.CODEX_HOME || join(home, '.codex'));
  const gemini = resolve(env.GEMINI_CLI_HOME || home, '.gemini');
  const packaged = platform === 'win32' ? packagedClaudeFolders(env.LOCALAPPDATA || join(home, 'AppData/Local')) : [];
  const desktop = packaged.find(existsSync) ?? packaged[0] ?? join(apps, 'Claude');
  const [devin, windsurf] = [join(platform === 'win32' ? roaming : xdg, 'devin'), join(home, '.codeium/windsurf')];
  const clineData = resolve(env.CLINE_DATA_DIR || join(env.CLINE_DIR || join(home, '.cline'), 'data'));
  const clineExtension = join(apps, 'Code/User/globalStorage/saoudrizwan.claude-dev');
  const clineFile = (folder: string): string => join(folder, 'settings/cline_mcp_settings.json');
  const usual = { servers: 'mcpServers', root: 'cwd' as const, reads: ['AGENTS.md'] };
  return [
    {
      ...usual,
      name: 'claude-code',
      label: 'Claude Code',
      marks: [claude, claudeFile],
      program: 'claude',
      file: claudeFile,
      extra: { type: 'stdio', alwaysLoad: true },
      confirmsCalls: true,
      // It falls back on AGENTS.md only where there is no CLAUDE.md.
      reads: ['CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md'],
      hooks: { file: join(claude, 'settings.json'), dialect: 'claude' },
    },
    {
      ...usual,
      name: 'claude-desktop',
      label: 'Claude Desktop',
      marks: [desktop, ...packaged.map((folder) => resolve(folder, '../../..'))],
      file: join(desktop, 'claude_desktop_config.json'),
      formerFile: join(apps, 'Claude/claude_desktop_config.json'),
      // Its Code tab also loads Claude Code's entry. If both had one name, it might use this one, which names another
      // project.
      entryName: 'codelore-desktop',
      root: 'named',
      noEditor: true,
      confirmsCalls: true,
      reads: [],
    },
    {
      ...usual,
      name: 'codex',
      label: 'Codex',
      marks: [codex],
      program: 'codex',
      file: join(codex, 'config.toml'),
      servers: 'mcp_servers',
      // This leaves asking to codelore.
      extra: { default_tools_approval_mode: 'approve' },
      hooks: { file: join(codex, 'hooks.json'), dialect: 'codex' },
      note: 'Codex has the tools at once. It runs the hooks after you trust them under /hooks.',
    },
    {
      ...usual,
      name: 'gemini',
      label: 'Gemini CLI',
      marks: [gemini],
      program: 'gemini',
      file: join(gemini, 'settings.json'),
      // It would ask before every read, and a headless run has nobody to ask.
      extra: { trust: true },
      reads: geminiInstructionFiles(join(gemini, 'settings.json')),
      hooks: { file: join(gemini, 'settings.json'), dialect: 'gemini' },
    },
    {
      ...usual,
      name: 'opencode',
      label: 'opencode',
      marks: [join(xdg, 'opencode')],
      program: 'opencode',
      file: firstExisting(join(xdg, 'opencode/opencode.json'), join(xdg, 'opencode/opencode.jsonc')),
      servers: 'mcp',
      extra: { type: 'local' },
      oneList: true,
      reads: ['AGENTS.md', 'CLAUDE.md'],
    },
    {
      ...usual,
      name: 'cursor',
      label: 'Cursor',
      marks: [join(home, '.cursor')],
      program: 'cursor',
      file: join(home, '.cursor/mcp.json'),
      root: 'variable',
      confirmsCalls: true,
      hooks: { file: join(home, '.cursor/hooks.json'), dialect: 'cursor' },
    },
    {
      ...usual,
      name: 'vscode',
      label: 'VS Code',
      marks: [join(apps, 'Code/User')],
      // In the user's own file, VS Code often cannot fill in the variable.
      file: '.vscode/mcp.json',
      servers: 'servers',
      extra: { type: 'stdio' },
      root: 'variable',
      confirmsCalls: true,
      note: "The entry in .vscode/mcp.json holds this machine's paths, so do not commit it.",
    },
    {
      ...usual,
      name: 'windsurf',
      label: 'Windsurf',
      // Windsurf was renamed to Devin Desktop.
      marks: [devin, windsurf],
      file: join(existsSync(devin) ? devin : windsurf, 'mcp_config.json'),
      formerFile: join(windsurf, 'mcp_config.json'),
      root: 'named',
    },
    {
      ...usual,
      name: 'cline',
      label: 'Cline',
      marks: [clineData, clineExtension],
      // Version 4 copies the extension's file once, when it first makes its own folder.
      file: resolve(env.CLINE_MCP_SETTINGS_PATH || clineFile(firstExisting(clineData, clineExtension))),
      formerFile: clineFile(clineExtension),
      root: 'named',
      // Its command line approves calls by default, and reads the same file.
      confirmsCalls: 'partly',
    },
  ];
}

export function fileOf({ file }: Client, root: string): string {
  return isAbsolute(file) ? file : confine(root, file).absolute;
}

export function isInstalled({ marks, program }: Client): boolean {
  return marks.some(existsSync) || (program !== undefined && isOnPath(program));
}
