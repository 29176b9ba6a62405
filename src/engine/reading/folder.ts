// A folder as a tree with sizes.
import { byteSize, count } from '../../core/phrases.ts';
import type { Tree } from '../../platform/workspace/tree.ts';

interface Folder {
  folders: Map<string, Folder>;
  files: string[];
  fileCount: number;
  bytes: number;
}

/** Without a `depth`, the tree is as deep as fits in this many lines. */
const COMFORTABLE_LINES = 80;

const emptyFolder = (): Folder => ({ folders: new Map(), files: [], fileCount: 0, bytes: 0 });
const summary = ({ fileCount, bytes }: Folder): string => `${count(fileCount, 'file')}, ${byteSize(bytes)}`;

function treeLines(folder: Folder, depth: number, indent: string): string[] {
  const folders = [...folder.folders].flatMap(([first, child]) => {
    let [name, inner] = [first, child];
    // A chain of folders that hold nothing else is shown as one entry.
    while (inner.files.length === 0 && inner.folders.size === 1) {
      for (const [next, only] of inner.folders) [name, inner] = [`${name}/${next}`, only];
    }
    return [`${indent}${name}/  ${summary(inner)}`, ...(depth > 1 ? treeLines(inner, depth - 1, `${indent}  `) : [])];
  });
  return [...folders, ...folder.files.map((file) => indent + file)];
}

export function folderTree(tree: Tree, path: string, depth: number | undefined): string {
  const prefix = path && `${path}/`;
  const top = emptyFolder();
  const entries = [
    ...tree.files.map((file) => ({ ...file, note: byteSize(file.size) })),
    ...tree.skipped.map((file) => ({ ...file, size: 0, note: `(${file.reason})` })),
  ];
  for (const entry of entries.filter((listed) => listed.path.startsWith(prefix))) {
    const names = entry.path.slice(prefix.length).split('/');
    let folder = top;
    for (const [index, name] of names.entries()) {
      folder.fileCount++;
      folder.bytes += entry.size;
      if (index === names.length - 1) folder.files.push(`${name}  ${entry.note}`);
      else {
        const inner = folder.folders.get(name) ?? emptyFolder();
        folder.folders.set(name, inner);
        folder = inner;
      }
    }
  }
  if (top.fileCount === 0) return 'No files, or only ignored ones.';
  const fitting = depth ?? [4, 3, 2].find((levels) => treeLines(top, levels, '').length <= COMFORTABLE_LINES) ?? 1;
  return [summary(top), ...treeLines(top, fitting, '')].join('\n');
}
