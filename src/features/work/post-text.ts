// Makes text safe to post on a forge, and adds the footer by which a post is recognised later.
import { createHash } from 'node:crypto';
import type { Call } from '../../core/call.ts';
import { tryGit } from '../../platform/git/git.ts';
import { agentOf } from '../../project/policy/authorise.ts';
import { visible } from '../../project/policy/visible.ts';
import type { Project } from '../../project/project.ts';

export interface Trace {
  type: string;
  /** The same for a call and its retry. */
  key: string;
  /** A score, or the reason for closing. */
  value?: string;
}

const CLOSING =
  /\b((?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?):?\s{1,20})(?=(?:issues?\s{1,20})?(?:[\w./-]{0,200}#\d|GH-\d|\[issue:|https?:\/\/\S{1,300}\/(?:issues|work_items)\/\d))/gi;
const FOOTER =
  /(?:^|\n\n)<sub>codelore trace: ([^\n]*)<\/sub>\n<!-- codelore ([a-z-]+) ([0-9a-f]{16})(?: ([\w.-]+))? -->$/;

function withoutForgeCommands(text: string): string {
  return visible(text.replace(/\r\n?/g, '\n'))
    .trim()
    .replaceAll('<!--', '&lt;!--')
    .replace(/(codelore\s{1,20}trace)(?=\s{0,20}:)/gi, '$1 (quoted)')
    .replace(CLOSING, '$1ref. ');
}

/** Masked, and without side effects: it holds no hidden comment, footer, quick action or closing keyword. */
export const postable = (text: string): string =>
  withoutForgeCommands(text).replace(/^([ \t]*)(?=\/[a-z_-]+(?:\s|$))/gim, '$1\\');

/** Like `postable`, for a title, a label or the middle of a line, where no quick action runs. */
export const postableLine = (text: string): string => withoutForgeCommands(text.replace(/\s+/g, ' '));

export const keyOf = (...parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);

export interface Origin {
  client: string;
  branch?: string;
  commit?: string;
}

export async function originOf({ root }: Project, call: Call): Promise<Origin> {
  const { status, stdout } = await tryGit(root, ['rev-parse', 'HEAD', '--abbrev-ref', 'HEAD']);
  const [commit, branch] = status === 0 ? stdout.toString().split('\n') : [];
  return { client: agentOf(call)?.name ?? call.via, branch, commit };
}

/** `text` must already have passed through `postable`. */
export function withFooter(text: string, { type, key, value }: Trace, { client, branch, commit }: Origin): string {
  // A client chooses its own name, and a branch's name may hold markup.
  const plain = (name: string): string =>
    postableLine(name)
      .replace(/[^\w ./-]/g, '_')
      .slice(0, 80);
  const facts = [
    type,
    `by ${plain(client)}`,
    ...(commit ? [`on ${plain(branch ?? '')} at ${commit.slice(0, 12)}`] : []),
  ];
  const marker = [type, key, ...(value ? [value] : [])].join(' ');
  return `${text}\n\n<sub>codelore trace: ${facts.join(', ')}</sub>\n<!-- codelore ${marker} -->`.trimStart();
}

/** Only a footer at the very end counts, so a quote of someone's post is not taken for one. */
export function readTrace(body: string): { text: string; trace?: Trace & { origin: string } } {
  const whole = body.replaceAll('\r\n', '\n').trimEnd();
  const found = FOOTER.exec(whole.slice(-600));
  if (!found) return { text: whole };
  const [footer, origin = '', type = '', key = '', value] = found;
  return { text: whole.slice(0, -footer.length), trace: { type, key, value, origin } };
}
