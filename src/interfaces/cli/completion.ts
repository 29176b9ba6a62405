// Shell completion. Each shell's script only asks `codelore __complete` for the words that fit, so it never goes stale.
import { Argument, type Command } from 'commander';
import { argumentsOf } from '../../operations/arguments.ts';
import { NAMED } from '../../operations/registry.ts';

export const COMPLETE = '__complete';

/** If no word fits, each shell falls back to file names. */
const SCRIPTS = {
  bash: `_codelore() {
  local IFS=$'\\n'
  COMPREPLY=($(codelore ${COMPLETE} "\${COMP_WORDS[@]:1:COMP_CWORD}"))
}
complete -o default -F _codelore codelore`,
  zsh: `_codelore() {
  local -a fitting
  fitting=(\${(f)"$(codelore ${COMPLETE} "\${(@)words[2,CURRENT]}")"})
  if (( $#fitting )); then compadd -a fitting; else _files; fi
}
compdef _codelore codelore`,
  fish: `function __codelore_complete
  set -l current (commandline -ct)
  codelore ${COMPLETE} (commandline -opc)[2..] "$current" | string match -r '.+'; or __fish_complete_path "$current"
end
complete -c codelore -f -a '(__codelore_complete)'`,
};

export function declareCompletion(command: Command): void {
  command
    .description('Print the script that completes commands, flags and values in your shell.')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .addHelpText(
      'after',
      `
Add one line to your shell's start-up file:
  eval "$(codelore completion bash)"    # ~/.bashrc
  eval "$(codelore completion zsh)"     # ~/.zshrc, after compinit
  codelore completion fish | source     # ~/.config/fish/config.fish`,
    )
    .action((shell: keyof typeof SCRIPTS) => void process.stdout.write(`${SCRIPTS[shell]}\n`));
}

function candidatesAfter(program: Command, before: readonly string[], wantsFlag: boolean): readonly string[] {
  const help = program.createHelp();
  const optionsOf = (command: Command | undefined): Command['options'] => (command ? help.visibleOptions(command) : []);
  let command: Command | undefined;
  let awaitsValue: Command['options'][number] | undefined;
  let positionals = 0;
  for (const word of before) {
    if (awaitsValue) awaitsValue = undefined;
    else if (word.startsWith('-')) {
      const options = [...optionsOf(command), ...program.options];
      awaitsValue = options.find(({ long, short, required }) => required && (word === long || word === short));
    } else if (command) positionals++;
    else command = program.commands.find((known) => known.name() === word);
  }
  const { operation } = NAMED.find((named) => named.command === command?.name()) ?? {};
  const valuesOf = (name: string | undefined): string[] => {
    const argument = operation && argumentsOf(operation).find((known) => known.name === name);
    return argument?.enum ?? argument?.items?.enum ?? [];
  };
  if (awaitsValue) return awaitsValue.argChoices ?? valuesOf(awaitsValue.attributeName());
  if (wantsFlag) return [...optionsOf(command), ...optionsOf(program)].flatMap(({ long }) => long ?? []);
  if (!command) return help.visibleCommands(program).map((known) => known.name());
  return command.registeredArguments[positionals]?.argChoices ?? valuesOf(operation?.positional?.[positionals]);
}

/** `words` follow `codelore`, and the last is the one being typed. */
export function completionsFor(program: Command, words: readonly string[]): string[] {
  const typed = words.at(-1) ?? '';
  const candidates = candidatesAfter(program, words.slice(0, -1), typed.startsWith('-'));
  return [...new Set(candidates)].filter((word) => word.startsWith(typed));
}
