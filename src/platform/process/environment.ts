// The environment for a project's own programs: what any program needs, and no token or key.
import { delimiter, dirname, isAbsolute } from 'node:path';

/** Set for every such program, so that a codelore command that it starts is not treated as the user's. */
export const STARTED_BY_CODELORE = 'CODELORE_CHILD';

const NEEDED = [
  'HOME USER LOGNAME LANG LANGUAGE LC_\\w+ TZ TMPDIR TEMP TMP XDG_(?:CACHE|CONFIG|DATA|STATE)_HOME',
  'SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE USERNAME HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA',
  'PROGRAMDATA PROGRAMFILES(?:\\(X86\\))? PROGRAMW6432 PROCESSOR_ARCHITECTURE NUMBER_OF_PROCESSORS OS',
  '(?:HTTPS?|ALL|NO)_PROXY SSL_CERT_(?:FILE|DIR) NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE',
  '(?:ASDF|ASDF_DATA|MISE_DATA)_DIR',
  'CC CXX SDKROOT DEVELOPER_DIR PKG_CONFIG_PATH LD_LIBRARY_PATH INCLUDE LIB',
];
const HOLDS_LOGIN = /^[^/@]*(?:\/\/)?[^/@]+@/;
const ADDRESS = /PROXY|REGISTRY|URL/i;

/** A relative entry would let a file in the working folder stand in for a program. */
export function searchFolders(): string[] {
  const listed = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  // A desktop client may start the server with a PATH that lacks node itself.
  return [...new Set([...listed, dirname(process.execPath)])];
}

/**
 * The names of this process's variables that match, except URLs that hold credentials. Patterns are separated by
 * spaces.
 */
export function variablesMatching(patterns: readonly string[]): string[] {
  const wanted = new RegExp(`^(?:${patterns.join(' ').replaceAll(' ', '|')})$`, 'i');
  const holdsLogin = (name: string): boolean => ADDRESS.test(name) && HOLDS_LOGIN.test(process.env[name] ?? '');
  return Object.keys(process.env).filter((name) => wanted.test(name) && !holdsLogin(name));
}

/** `passed` names further variables to let through. `first` are folders to search before PATH. */
export function projectEnvironment(passed: readonly string[] = [], first: readonly string[] = []): NodeJS.ProcessEnv {
  const names = [...variablesMatching(NEEDED), ...passed];
  return {
    // Nobody is there to answer a prompt or to end a watch mode.
    CI: '1',
    NO_COLOR: '1',
    TERM: 'dumb',
    GIT_TERMINAL_PROMPT: '0',
    ...Object.fromEntries(names.flatMap((name) => (name in process.env ? [[name, process.env[name]]] : []))),
    PATH: [...first, ...searchFolders()].join(delimiter),
    [STARTED_BY_CODELORE]: '1',
  };
}
