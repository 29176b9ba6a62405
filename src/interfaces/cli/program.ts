// The `codelore` command. commands.ts derives a command from each operation, run.ts performs it, and terminal.ts prints.
// `serve`, `ui` and `completion` are declared by hand. It exits 0 on success, 1 on failure and 2 on wrong usage.

import { Command, CommanderError } from 'commander';
import { z } from 'zod';
import { LoreError, messageOf, systemCode } from '../../core/errors.ts';
import { NAMED } from '../../operations/registry.ts';
import { VERSION } from '../../platform/config/version.ts';
import { declare } from './commands.ts';
import { COMPLETE, completionsFor, declareCompletion } from './completion.ts';
import { groupOf, positionInHelp } from './groups.ts';
import { declareUi } from './http-flags.ts';
import { type Globals, runOperation } from './run.ts';
import { declareServe } from './serve.ts';
import { tell } from './terminal.ts';

/** Only the commands that `args` names get their flags. */
export function createProgram(args: readonly string[]): Command {
  const program = new Command('codelore')
    .description("A repository's code, history and decisions for you and your coding agent.")
    .option(
      '-C, --root <folder>',
      'The project folder (default: PROJECT_ROOT, CLAUDE_PROJECT_DIR or the working folder)',
    )
    .option('--json', 'Print the result as JSON')
    .option('--offline', 'Make no network call')
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .showHelpAfterError('Add --help for usage.')
    .exitOverride();
  // A command may have a `--version` of its own.
  if (!NAMED.some(({ command }) => args.includes(command))) program.version(VERSION);
  const globals = (): Globals => program.opts();
  for (const { command: name, operation } of NAMED) {
    const command = program.command(name).description(operation.summary);
    // Deriving flags takes a few milliseconds for each command, so it is done only for commands named in the arguments.
    if (!args.includes(name)) continue;
    if (operation.positional)
      command.showHelpAfterError('Put -- before a word that starts with a dash. Add --help for usage.');
    const collect = declare(command, operation);
    command.action(async () => runOperation(operation, await collect(), globals()));
  }
  declareServe(program.command('serve'), globals);
  declareUi(program.command('ui'), globals);
  declareCompletion(program.command('completion'));
  for (const command of program.commands) command.helpGroup(`${groupOf(command.name())}:`);
  (program.commands as Command[]).sort((a, b) => positionInHelp(a.name()) - positionInHelp(b.name()));
  return program
    .commandsGroup(`${groupOf('help')}:`)
    .helpCommand('help [command]', "Show a command's flags and examples.");
}

export async function main(args: readonly string[]): Promise<void> {
  // Most schemas parse once or twice in this process, which does not repay compiling them.
  z.config({ jitless: true });
  // The reader may stop early, as `head` does.
  process.stdout.on('error', (error) => process.exit(systemCode(error) === 'EPIPE' ? 0 : 1));
  const program = createProgram(args);
  if (args[0] === COMPLETE) {
    for (const word of completionsFor(program, args.slice(1))) process.stdout.write(`${word}\n`);
    return;
  }
  try {
    await program.parseAsync(args.length > 0 ? args : ['--help'], { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    const code = error instanceof LoreError ? error.code : 'failed';
    if (program.opts().json)
      process.stdout.write(`${JSON.stringify({ error: { code, message: messageOf(error) } })}\n`);
    tell(messageOf(error), 'error');
    process.exitCode = code === 'invalid-input' ? 2 : 1;
  }
}
