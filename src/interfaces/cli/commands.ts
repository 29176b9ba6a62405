// Derives a command, with its flags and help, from an operation.
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { LoreError, messageOf } from '../../core/errors.ts';
import { decodeText } from '../../core/text.ts';
import { type Argument, argumentsOf } from '../../operations/arguments.ts';
import type { Operation } from '../../operations/operation.ts';

function flagOf(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

function parseValue({ type, items }: Argument, text: string): unknown {
  const kind = items?.type ?? type;
  if (kind === 'string') return text;
  try {
    return JSON.parse(text);
  } catch {
    if (!kind) return text;
    throw new InvalidArgumentError(kind === 'object' ? 'It must be JSON.' : 'It must be a number.');
  }
}

function helpOf({ description = '', enum: values, default: fallback, type }: Argument): string {
  const shown = fallback === undefined || type === 'boolean' || type === 'array' ? '' : ` (default: ${fallback})`;
  return `${description}${values ? `: ${values.join(', ')}` : ''}${shown}`;
}

function optionOf(argument: Argument): Option {
  const flag = flagOf(argument.name);
  if (argument.type === 'boolean') {
    return argument.default === true
      ? new Option(`--no-${flag}`, `Do not ${argument.description?.toLowerCase()}`)
      : new Option(`--${flag}`, argument.description);
  }
  if (argument.type !== 'array') {
    const placeholder = argument.type === 'integer' || argument.type === 'number' ? 'n' : 'value';
    return new Option(`--${flag} <${placeholder}>`, helpOf(argument)).argParser((text) => parseValue(argument, text));
  }
  const append = (text: string, earlier: unknown[] = []): unknown[] => earlier.concat(parseValue(argument, text));
  return new Option(`--${flag} <value>`, `${helpOf(argument)} (repeat for more)`).argParser(append);
}

async function readInput(file: string): Promise<object> {
  try {
    const value: unknown = JSON.parse(decodeText(await (file === '-' ? buffer(process.stdin) : readFile(file))));
    if (typeof value === 'object' && value && !Array.isArray(value)) return value;
    throw new Error('it is another kind of value');
  } catch (error) {
    throw new LoreError('invalid-input', `--input needs one JSON object: ${messageOf(error)}.`);
  }
}

/** Declares the flags, and returns the function that collects the input once they are parsed. */
export function declare(command: Command, operation: Operation): () => Promise<object> {
  const all = argumentsOf(operation);
  const positional = (operation.positional ?? []).flatMap((name) => all.filter((argument) => argument.name === name));
  const takesRest = (argument: Argument): boolean =>
    argument === positional.at(-1) && (argument.type === 'array' || (argument.type === 'string' && !argument.enum));
  // None is required here, since `--input` may give it.
  for (const argument of positional)
    command.argument(`[${flagOf(argument.name)}${takesRest(argument) ? '...' : ''}]`, helpOf(argument));
  for (const argument of all) command.addOption(optionOf(argument).hideHelp(positional.includes(argument)));
  if (all.some(({ name }) => name === 'caseSensitive')) {
    command
      .option('-i, --ignore-case', 'Ignore letter case, as is the default; overrides an earlier --case-sensitive')
      .on('option:ignore-case', () => command.setOptionValueWithSource('caseSensitive', false, 'cli'));
  }
  command.option('--input <file>', 'Take the arguments from a JSON file, or - for standard input');
  const examples = operation.examples?.map((example) => `  codelore ${example}`).join('\n');
  if (examples) command.addHelpText('after', `\nExamples:\n${examples}`);

  return async () => {
    const flags = Object.entries(command.opts()).filter(
      ([name]) => all.some((argument) => argument.name === name) && command.getOptionValueSource(name) === 'cli',
    );
    const words = positional.flatMap((argument, index) => {
      const given: string[] = [command.processedArgs[index] ?? []].flat();
      if (given.length === 0) return [];
      return [
        [
          argument.name,
          argument.type === 'array'
            ? given.map((text) => parseValue(argument, text))
            : parseValue(argument, given.join(' ')),
        ],
      ];
    });
    const file: string | undefined = command.opts().input;
    return { ...(file && (await readInput(file))), ...Object.fromEntries([...flags, ...words]) };
  };
}
