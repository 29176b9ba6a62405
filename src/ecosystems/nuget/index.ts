// .NET: NuGet and the dotnet command.

import { fixedCommands } from '../build-file.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { classesOf } from '../test-suite.ts';
import { dotnetProject } from './manifest.ts';

export const nuget: Ecosystem = {
  name: 'nuget',
  manifests: [dotnetProject],
  technologies: {
    frameworks: {
      'ASP.NET Core': 'microsoft.net.sdk.web microsoft.aspnetcore*',
      'Entity Framework': 'microsoft.entityframeworkcore*',
    },
    tools: { xUnit: 'xunit*', NUnit: 'nunit' },
  },
  buildFile: fixedCommands(/\.(?:slnx?|csproj|fsproj)$/, 'dotnet build', 'dotnet test'),
  tests: {
    files: /\.cs$/,
    suiteOf: ({ path, files }) => ({
      runner: 'dotnet',
      cwd: files.folderWith(path, /\.(?:csproj|slnx?)$/) ?? '',
      commands(tests) {
        const names = tests.map(
          (test) =>
            `FullyQualifiedName~${test.name ? `${test.suites?.at(-1) ?? ''}.${test.name}` : classesOf([test])[0]}`,
        );
        return [['dotnet', 'test', ...(tests.length > 0 ? ['--filter', [...new Set(names)].join('|')] : [])]];
      },
    }),
  },
  programs: { dotnet: { subcommands: 'build test run restore format clean list add remove' } },
  settableVariables: /^(?:ASPNETCORE|DOTNET)_ENVIRONMENT=/,
  inheritedVariables: 'DOTNET_ROOT',
};
