// Prints answers, with colour and a progress bar if the output is a terminal.
import { styleText } from 'node:util';
import type { Progress } from '../../core/call.ts';

type Format = Parameters<typeof styleText>[0];

const BAR_WIDTH = 24;

function hasColour(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY && TERM !== 'dumb');
}

const paint = (format: Format, text: string): string => styleText(format, text, { validateStream: false });

/** An escape sequence in a file must not drive the terminal that shows it. */
function escapeControls(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** Answers are plain text for every interface, so each line is coloured by its pattern. */
function colourLine(line: string): string {
  if (line.startsWith('note: ')) return paint('yellow', line);
  if (/^(?:\.\.\.|score [\d.]+:|[\d,-]+ (?:of [\d,]+ )?[a-z]+(?:;|$))/.test(line)) return paint('dim', line);
  if (/^[+-](?![+-]{2} )/.test(line) && !line.startsWith('- '))
    return paint(line.startsWith('+') ? 'green' : 'red', line);
  if (/^ *\d+(?:-\d+)?(?: {2}|$)/.test(line)) return line.replace(/\d+(?:-\d+)?/, (number) => paint('dim', number));
  return line.replace(/^ *\S*(?:\/|\.\w|:\w)\S*(?= {2}|$)/, (reference) => paint(['bold', 'cyan'], reference));
}

export function print(text: string): void {
  const safe = escapeControls(text);
  process.stdout.write(`${hasColour(process.stdout) ? safe.split('\n').map(colourLine).join('\n') : safe}\n`);
}

let barShown = false;

export function clearProgress(): void {
  if (barShown) process.stderr.write('\r\x1b[2K');
  barShown = false;
}

export function showProgress({ label, done, total }: Progress): void {
  if (!process.stderr.isTTY) return;
  const share = Math.min(1, done / total);
  const filled = Math.round(share * BAR_WIDTH);
  const bar = total > 0 ? ` ${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${Math.floor(share * 100)}%` : '';
  process.stderr.write(`\r\x1b[2K${escapeControls(label).slice(0, 50)}${bar}`);
  barShown = true;
}

export function tell(message: string, label = 'codelore'): void {
  clearProgress();
  const prefix = label === 'error' && hasColour(process.stderr) ? paint('red', 'error:') : `${label}:`;
  process.stderr.write(`${prefix} ${escapeControls(message)}\n`);
}
