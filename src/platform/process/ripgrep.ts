// The ripgrep binary that comes with the package.
import { type Output, type ProgramOptions, runProgram } from './program.ts';

export async function ripgrep(args: readonly string[], options: ProgramOptions): Promise<Output> {
  const { rgPath } = await import('@vscode/ripgrep');
  return runProgram(rgPath, ['--no-config', '--no-messages', '--path-separator=/', ...args], options);
}
