// The ways in which JavaScript and TypeScript code is used implicitly, and which imports run on loading.
import { isType } from '../../core/definitions.ts';
import { type DeadCodeRules, type Suspect, TOOLING_FOLDERS, type TopLevelImport } from '../dead-code-rules.ts';

/** Frameworks call these on a component even if they are marked private, which only the compiler knows. */
const LIFECYCLE =
  /^(?:(?:un)?mounted|created|updated|destroyed|(?:de)?activated|before(?:Create|Mount|Update|Destroy|Unmount|Route\w+)|ng(?:On|After|Do)\w+)$/;

function isUsedImplicitly({ definition: { kind, name, owner, parent }, definitions, isExported }: Suspect): boolean {
  // Interfaces and namespaces merge with others of their name, as in `declare global` and `JSX`.
  const merges =
    definitions[parent]?.kind === 'module' ? isExported || isType(kind) : kind === 'interface' && !isExported;
  // A nested class may be a class expression, whose name need not be used.
  const isExpression = kind === 'class' && (name === 'class' || parent >= 0);
  return merges || isExpression || owner !== undefined || (kind === 'method' && LIFECYCLE.test(name));
}

function runsOnLoad({ lines, line, text, isOnlyType }: TopLevelImport): boolean {
  const own = lines[line - 1] ?? '';
  if (/\bimport\s*\(/.test(own)) return false;
  if (/\brequire\s*\(/.test(own)) return true;
  let start = line - 1;
  while (start > 0 && !/^\s*(?:import|export|const|let|var)\b/.test(lines[start] ?? '')) start--;
  if (/^\s*(?:import|export)\s+type\b(?!\s*(?:,|from\b))/.test(lines[start] ?? '')) return false;
  const name = text.slice(text.lastIndexOf('.') + 1);
  if ([...own.matchAll(/\btype\s+([\w$]+)/g)].some((match) => match[1] === name)) return false;
  // The compiler drops an import of something that is only a type.
  return !isOnlyType();
}

export const deadCode: DeadCodeRules = {
  complete: true,
  privacy: 'file',
  api: 'entries',
  reflects: 'members',
  duckTyped: true,
  implicitInterfaces: true,
  globalScripts: true,
  globalObjects: /^(?:window(?:\.(?:parent|top|opener))?|globalThis|global|self|(?:module\.)?exports)$/,
  declarationFiles: /\.d\.[cm]?ts$/,
  loadedByPath: new RegExp(
    String.raw`${TOOLING_FOLDERS}|(?:^|/)(?:pages|routes|api|functions|layouts|middleware|composables|store|emails|public|static|build)/|[_-]controller\.\w+$|\.(?:config|conf|setup|stories|story|workspace|worker|server|client)\.\w+$` +
      String.raw`|(?:^|/)(?:[.+_][^/]+|\w+file|gatsby-\w+|setup\w*|index|main|app|App|server|cli|handler|worker|sw|service-worker|root|page|layout|route|loading|error|global-error|not-found|template|default|sitemap|robots|manifest|middleware|proxy|instrumentation|hooks)\.\w+$`,
  ),
  loadsFolder: /\b(?:require\.context|webpackContext|readdir(?:Sync)?|require(?:All|Dir\w*)|__dirname|meta\.dirname)\b/,
  protocolMembers:
    /^(?:toString|toJSON|valueOf|then|next|return|throw|handleEvent|apply|fetch|alarm|start|pull|cancel|write|close|abort|transform|flush|dispose|get|set|has|ownKeys|deleteProperty)$/,
  hostNames: /^(?:default|handler|getServerSideProps|getStatic(?:Props|Paths)|generate(?:Metadata|StaticParams))$/,
  hooksMustBeExported: true,
  declaresForEffect:
    /= *(?:define(?:Props|Emits|Model)|withDefaults|new Vue|createApp|set(?:Interval|Timeout)|watch\w*) *[(<]/,
  isUsedImplicitly,
  runsOnLoad,
};
