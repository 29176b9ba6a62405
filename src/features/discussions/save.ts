// Masks and stores a discussion. Both syncs and imports pass through here.
import { createHash } from 'node:crypto';
import { type Discussion, passagesOf, refOf } from '../../core/discussion.ts';
import { languageOf } from '../../languages/registry.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { isWithheld } from '../../platform/secrets/withheld.ts';
import type { DiscussionStore } from '../../platform/store/discussions-store.ts';
import { claimsOf } from './view.ts';

const SETTINGS_BLOCK = /(?<=^```(?:ya?ml|ini|toml|env|dotenv|properties|conf)\n)[\s\S]*?(?=^```|(?![\s\S]))/gim;

/** An unquoted value counts as a secret only in settings: a settings file at `path`, or a code block marked as one. */
export function cleanText(text: string, path?: string): string {
  const masked = maskSecrets(text.replace(/\r\n?/g, '\n')).trimEnd();
  if (path && languageOf(path).role === 'settings') return maskSecrets(masked, 'settings');
  return masked.replace(SETTINGS_BLOCK, (block) => maskSecrets(block, 'settings'));
}

/** Names and paths are inserted into lines of an answer, so they must not contain line breaks. */
const oneLine = (text: string): string => maskSecrets(text).replace(/[\p{Cc}\u2028\u2029]/gu, ' ');

function clean(discussion: Discussion): Discussion {
  const { title, body, author, labels, url, pull, comments } = discussion;
  return {
    ...discussion,
    title: oneLine(title).trim(),
    body: cleanText(body),
    author: author && oneLine(author),
    labels: labels.map(oneLine),
    url: oneLine(url),
    pull: pull && {
      ...pull,
      commits: pull.commits?.map(({ hash, subject }) => ({ hash, subject: oneLine(subject).trim() })),
      paths: pull.paths?.map(oneLine),
    },
    // A page that shifts while it is read can give a comment twice.
    comments: [...new Map(comments.map((comment) => [comment.id, comment])).values()]
      .filter(({ path }) => !path || !isWithheld(path))
      .map((comment) => ({
        ...comment,
        author: comment.author && oneLine(comment.author),
        verdict: comment.verdict && oneLine(comment.verdict),
        path: comment.path && oneLine(comment.path),
        body: cleanText(comment.body, comment.path),
        code: comment.code && cleanText(comment.code, comment.path),
      }))
      .sort((a, b) => a.createdAt.localeCompare(b.createdAt)),
  };
}

/** A hash of the discussion's text, which shows whether a model's digest is out of date. */
export function textHashOf(discussion: Discussion): string {
  const texts = passagesOf(discussion).map(({ ref, text }) => [ref, text]);
  return createHash('sha256').update(JSON.stringify(texts)).digest('hex').slice(0, 16);
}

/** `fetchedAt` is null if the comments have not been fetched yet. */
export function saveDiscussion(store: DiscussionStore, given: Discussion, fetchedAt: string | null): void {
  const discussion = clean(given);
  const ref = refOf(discussion);
  store.atomically(() => {
    const before = store.get(ref);
    // GitHub's REST API does not tell which issues were linked by hand.
    if (discussion.pull) discussion.pull.closes ??= before?.pull?.closes;
    store.put(discussion, fetchedAt);
    const digest = store.digest(ref);
    // When text is edited or deleted, the claims and summary that a model drew from it are dropped.
    if (digest && before && textHashOf(before) !== textHashOf(discussion))
      store.setDigest(ref, { ...digest, summary: undefined, claims: claimsOf(store, discussion) });
  });
}
