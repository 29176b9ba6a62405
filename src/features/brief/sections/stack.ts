// Languages, frameworks and tools.

import type { Manifest } from '../../../ecosystems/manifest.ts';
import { languageNameOf } from '../../../languages/names.ts';
import { folderOf } from '../../../platform/workspace/paths.ts';
import type { TreeFile } from '../../../platform/workspace/tree.ts';
import type { Classifier } from '../../../project/classifier.ts';
import { defineSection, listLine } from '../section.ts';
import { frameworksOf, toolsOf } from '../technologies.ts';

/** A language below this share of the code is named only in the full brief. */
const LEAST_PERCENT = 5;
const MAX_BYTES_COUNTED = 200_000;

function languagesOf(files: readonly TreeFile[], classifier: Classifier): { name: string; percent: number }[] {
  const code = files.filter(({ path }) => languageNameOf(path));
  const own = code.filter(({ path }) => !classifier.isAuxiliary(path));
  const bytes = new Map<string, number>();
  let total = 0;
  for (const { path, size } of own.length > 0 ? own : code) {
    const name = languageNameOf(path) ?? '';
    // One generated file must not outweigh the rest.
    const weight = 1 + Math.min(size, MAX_BYTES_COUNTED);
    bytes.set(name, (bytes.get(name) ?? 0) + weight);
    total += weight;
  }
  return [...bytes]
    .sort((a, b) => b[1] - a[1])
    .map(([name, sum]) => ({ name, percent: Math.round((100 * sum) / total) }));
}

function indicatorsOf(manifests: readonly Manifest[], withDev: (manifest: Manifest) => boolean): string[] {
  return manifests.flatMap((manifest) => {
    const { ecosystem, dependencies, tools = [] } = manifest;
    const used = dependencies.filter(({ dev, indirect }) => !indirect && (!dev || withDev(manifest)));
    return [...used.map(({ name }) => name), ...tools].map((name) => `${ecosystem}:${name}`.toLowerCase());
  });
}

export const frameworksIn = (manifests: readonly Manifest[]): string[] =>
  frameworksOf(new Set(indicatorsOf(manifests, ({ bundlesDevDependencies = false }) => bundlesDevDependencies)));

export const stack = defineSection({
  async gather(survey) {
    const [{ files }, manifests] = await Promise.all([survey.tree(), survey.manifests()]);
    const folders = new Set(['', ...manifests.map(({ path }) => folderOf(path))]);
    const beside = files.flatMap(({ path }) => {
      const folder = path.startsWith('.') ? '' : folderOf(path);
      return folders.has(folder) ? [`file:${path.slice(folder ? folder.length + 1 : 0).toLowerCase()}`] : [];
    });
    return {
      languages: languagesOf(files, survey.classifier),
      frameworks: frameworksIn(manifests),
      tools: toolsOf(new Set([...indicatorsOf(manifests, () => true), ...beside])),
    };
  },
  lines({ languages, frameworks, tools }, full) {
    const names = languages
      .filter(({ percent }, index) => full || index === 0 || percent >= LEAST_PERCENT)
      .map(({ name, percent }) => (full ? `${name} ${percent}%` : name));
    const parts = [
      ...listLine('Stack', [...new Set([...names, ...frameworks])], 10, full),
      ...listLine('Tools', tools, 8, full),
    ];
    return parts.length > 0 ? [parts.join('. ')] : [];
  },
});
