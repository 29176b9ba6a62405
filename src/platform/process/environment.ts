// The environment for a project's own programs: what toolchains need to find their parts, and no token or key.
import { delimiter, dirname, isAbsolute } from 'node:path';

/** Set for every such program, so that a codelore started by one knows that it does not speak for the user. */
export const STARTED_BY_CODELORE = 'CODELORE_CHILD';

const NEEDED = [
  'HOME USER LOGNAME LANG LANGUAGE LC_\\w+ TZ TMPDIR TEMP TMP XDG_(?:CACHE|CONFIG|DATA|STATE)_HOME',
  'SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE USERNAME HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA',
  'PROGRAMDATA PROGRAMFILES(?:\\(X86\\))? PROGRAMW6432 PROCESSOR_ARCHITECTURE NUMBER_OF_PROCESSORS OS',
  '(?:HTTPS?|ALL|NO)_PROXY SSL_CERT_(?:FILE|DIR) NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE',
  '(?:NVM|FNM|ASDF|ASDF_DATA|MISE_DATA)_DIR (?:VOLTA|PNPM|COREPACK)_HOME BUN_INSTALL DENO_DIR NPM_CONFIG_(?:REGISTRY|CACHE)',
  'VIRTUAL_ENV CONDA_PREFIX PYENV_(?:ROOT|VERSION) PYTHONPATH (?:PIP|UV)_(?:INDEX_URL|CACHE_DIR)',
  'GO(?:ROOT|PATH|BIN|CACHE|MODCACHE|FLAGS|PROXY|PRIVATE|SUMDB|NOSUMDB|TOOLCHAIN) CGO_ENABLED',
  '(?:CARGO|RUSTUP)_HOME RUSTUP_TOOLCHAIN CARGO_TARGET_DIR RUSTFLAGS',
  '(?:JAVA|MAVEN|GRADLE_USER|ANDROID|GEM)_HOME GEM_PATH RBENV_(?:ROOT|VERSION) DOTNET_ROOT',
  'CC CXX SDKROOT DEVELOPER_DIR PKG_CONFIG_PATH LD_LIBRARY_PATH INCLUDE LIB',
];
const KEPT = new RegExp(`^(?:${NEEDED.join(' ').replaceAll(' ', '|')})$`, 'i');
const HOLDS_LOGIN = /^[^/@]*(?:\/\/)?[^/@]+@/;
const ADDRESS = /PROXY|REGISTRY|URL/i;

/** A relative entry would let a file in the working folder stand in for a program. */
export function searchFolders(): string[] {
  const listed = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  // A desktop client may start the server with a PATH that lacks node itself.
  return [...new Set([...listed, dirname(process.execPath)])];
}

/** `passed` names further variables that the user lets through. `first` are folders to search before PATH. */
export function projectEnvironment(passed: readonly string[] = [], first: readonly string[] = []): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(
    ([name, value = '']) => KEPT.test(name) && !(ADDRESS.test(name) && HOLDS_LOGIN.test(value)),
  );
  return {
    // Nobody is there to answer a prompt or to end a watch mode.
    CI: '1',
    NO_COLOR: '1',
    TERM: 'dumb',
    GIT_TERMINAL_PROMPT: '0',
    // Python trusts a compiled file whose source has the same size and second, which a quick edit can have.
    PYTHONDONTWRITEBYTECODE: '1',
    PYTHONUNBUFFERED: '1',
    PYTHONIOENCODING: 'utf-8',
    ...Object.fromEntries([
      ...kept,
      ...passed.flatMap((name) => (name in process.env ? [[name, process.env[name]]] : [])),
    ]),
    PATH: [...first, ...searchFolders()].join(delimiter),
    [STARTED_BY_CODELORE]: '1',
  };
}
