// Recognises a project's frameworks and tools from its packages and files.
import type { Indicators, Technologies } from '../../ecosystems/ecosystem.ts';
import { ECOSYSTEMS, registryOf } from '../../ecosystems/registry.ts';

/** Tools that projects of any ecosystem use. */
const COMMON_TOOLS: Indicators = {
  Meson: 'file:meson.build',
  Docker: 'file:dockerfile*',
  'Docker Compose': 'file:docker-compose.y* file:compose.y*',
  Helm: 'file:chart.yaml',
  Terraform: 'file:main.tf',
  MkDocs: 'file:mkdocs.yml',
  'pre-commit': 'file:.pre-commit-config.yaml',
  'GitHub Actions': 'file:.github/workflows/*',
  'GitLab CI': 'file:.gitlab-ci.yml',
  CircleCI: 'file:.circleci/*',
  Jenkins: 'file:jenkinsfile',
};

/** `seen` holds `registry:package` and `file:name`, in lower case. */
function namesFor(seen: ReadonlySet<string>, registry: string, indicators: Indicators = {}): string[] {
  const isSeen = (sign: string): boolean => {
    const whole = sign.startsWith('file:') ? sign : `${registry}:${sign}`;
    return whole.endsWith('*') ? [...seen].some((one) => one.startsWith(whole.slice(0, -1))) : seen.has(whole);
  };
  return Object.keys(indicators).filter((name) => indicators[name]?.split(' ').some(isSeen));
}

const ofKind = (seen: ReadonlySet<string>, kind: keyof Technologies): string[] =>
  ECOSYSTEMS.flatMap((ecosystem) => namesFor(seen, registryOf(ecosystem), ecosystem.technologies?.[kind]));

export const frameworksOf = (seen: ReadonlySet<string>): string[] => [
  ...new Set([...ofKind(seen, 'frameworks'), ...ofKind(seen, 'databases')]),
];

export const toolsOf = (seen: ReadonlySet<string>): string[] => [
  ...new Set([...ofKind(seen, 'tools'), ...namesFor(seen, '', COMMON_TOOLS)]),
];
