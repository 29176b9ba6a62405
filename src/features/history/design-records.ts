// Finds the repository's design records, and which of them are still in force. It needs no index.

import { posix } from 'node:path';
import { sourceOf } from '../../engine/indexer/source.ts';
import { readProjectSettings } from '../../platform/workspace/access.ts';
import { treeAt } from '../../platform/workspace/commit-tree.ts';
import { fileName, folderOf } from '../../platform/workspace/paths.ts';
import type { Tree } from '../../platform/workspace/tree.ts';
import { classifierOf } from '../../project/classifier.ts';
import type { Project } from '../../project/project.ts';
import { type Decision, decisionsIn } from './decisions.ts';

export interface DesignRecord {
  path: string;
  title: string;
  /** In lower case, such as `accepted`, `proposed`, `rejected`, `deprecated` or `superseded`; absent if none is stated. */
  status?: string;
  date?: string;
  /** The path of the record that replaces it, if that can be found. */
  supersededBy?: string;
  /** False if it was superseded, deprecated or rejected, or is only proposed. */
  current: boolean;
}

/** A whole record, or one entry of a log of decisions. */
export type DesignText = DesignRecord & Pick<Decision, 'startLine' | 'lines'> & { successor?: DesignText };

const RECORD =
  /(?:^|\/)(?:(?:architecture|design|decisions)\.md|(?:adrs?|decisions|docs?\/architecture)\/.+\.(?:md|mdx|markdown))$/i;
const BLANK_FORM = /(?:^|[/_-])template\.\w+$/i;
const INACTIVE_STATUS = /^(?:superseded|deprecated|rejected|withdrawn|obsolete|proposed|pending|draft)$/;
const MAX_RECORD_BYTES = 1_000_000;

export function numberOf({ path, title, startLine }: DesignText): number {
  const inName = startLine === 1 ? /^\D{0,9}(\d{1,5})(?!\d|-\d\d-)/.exec(fileName(path)) : undefined;
  return Number((inName ?? /^\D{0,9}(\d{1,5})/.exec(title))?.[1]);
}

/** Finds the records that a phrase such as "[ADR-7](0007-queue.md)" or "ADR 7 and 8" refers to. */
function recordsNamedBy(phrase: string | undefined, from: DesignText, all: readonly DesignText[]): DesignText[] {
  if (!phrase) return [];
  const others = all.filter((record) => record !== from);
  const links = (phrase.match(/[^\s([<"'`]+\.(?:mdx?|markdown)/gi) ?? []).map((link) =>
    posix.join(folderOf(from.path), link),
  );
  const linked = others.filter(({ path, startLine }) => startLine === 1 && links.includes(path));
  if (linked.length > 0) return linked;
  const list = /^\D{0,20}(\d{1,5}(?:(?:,| and|, and) \D{0,5}\d{1,5})*)(?![\d.]\d|-\d\d-)/.exec(phrase)?.[1];
  const numbers = list?.match(/\d+/g)?.map(Number) ?? [];
  return others.filter((record) => folderOf(record.path) === folderOf(from.path) && numbers.includes(numberOf(record)));
}

/** With `commit`, it reads the records as they were in that tree. */
export async function designTexts(project: Project, commit?: Tree): Promise<DesignText[]> {
  if (!project.settings.designRecords || !readProjectSettings(project.root).designRecords) return [];
  const tree = commit ?? (await treeAt(project));
  const classifier = classifierOf(project);
  const isOwn = (path: string): boolean =>
    !['vendored', 'test'].includes(classifier.purposeOf(path, { role: 'prose' }));
  const files = tree.files.filter(
    ({ path, size }) => RECORD.test(path) && !BLANK_FORM.test(path) && isOwn(path) && size <= MAX_RECORD_BYTES,
  );
  const contents = await tree.read(files);
  const records = files.flatMap(({ path }, index) => {
    const source = contents[index] && sourceOf(contents[index], path);
    return decisionsIn(source?.lines ?? []).map((decision) => ({
      ...decision,
      path,
      title: decision.title ?? fileName(path),
      current: !INACTIVE_STATUS.test(decision.status ?? ''),
    })) as (DesignText & Decision)[];
  });
  const supersede = (old: DesignText, successor: DesignText): DesignText =>
    Object.assign(old, { status: 'superseded', supersededBy: successor.path, successor, current: false });
  for (const record of records) {
    for (const successor of recordsNamedBy(record.replacedBy, record, records).slice(0, 1))
      supersede(record, successor);
  }
  // The old record is often left as it was, and only the new one says what it replaces.
  for (const record of records.filter(({ current, status }) => current || status === 'superseded')) {
    for (const old of recordsNamedBy(record.replaces, record, records)) supersede(old, record);
  }
  return records;
}

/** Ordered by path. Empty if the setting `designRecords` is off. */
export async function designRecords(project: Project): Promise<DesignRecord[]> {
  return (await designTexts(project))
    .filter(({ startLine }) => startLine === 1)
    .map(({ path, title, status, date, supersededBy, current }) => ({
      path,
      title,
      status,
      date,
      supersededBy,
      current,
    }));
}
