// Small questions about commits and objects. Each takes hashes or HEAD; `resolveCommit` turns a user's revision into one.
import { tryGit } from './git.ts';

/** Returns the command's output, or undefined if it failed. */
async function ask(root: string, args: readonly string[], signal?: AbortSignal): Promise<string | undefined> {
  const { status, stdout } = await tryGit(root, args, { signal });
  return status === 0 ? stdout.toString().trim() : undefined;
}

/** A commit counts as its own ancestor. */
export async function isAncestor(root: string, older: string, newer: string, signal?: AbortSignal): Promise<boolean> {
  return (await ask(root, ['merge-base', '--is-ancestor', older, newer], signal)) !== undefined;
}

/** Returns undefined if the two share no history. */
export function mergeBase(root: string, a: string, b: string): Promise<string | undefined> {
  return ask(root, ['merge-base', a, b]);
}

/** The hash of an object such as `HEAD` or `<commit>:<path>`, or undefined if there is none. */
export function objectId(root: string, name: string, signal?: AbortSignal): Promise<string | undefined> {
  return ask(root, ['rev-parse', '--verify', '--quiet', name], signal);
}

/** `commit`, `tree`, `blob` or `tag`, or undefined if the repository lacks the object. */
export function objectType(root: string, name: string): Promise<string | undefined> {
  return ask(root, ['cat-file', '-t', name]);
}
