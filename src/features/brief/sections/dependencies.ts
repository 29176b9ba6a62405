// What each manifest depends on directly.
import type { Dependency } from '../../../ecosystems/manifest.ts';
import { oneLine } from '../../../platform/secrets/one-line.ts';
import { defineSection, listLine } from '../section.ts';

/** A version may be a folder on someone's machine, or an address with a password. */
function versionOf({ version }: Dependency): string {
  if (!version) return '';
  return /^(?:(?:file|link|portal):|[./\\]|~[/\\]|[a-z]:[/\\])/i.test(version)
    ? 'local'
    : oneLine(version.replace(/\/\/[^/]*@/, '//'), 100);
}

export const dependencies = defineSection({
  async gather(survey) {
    const manifests = (await survey.manifests()).filter((manifest) => manifest.dependencies.length > 0);
    return manifests.map(({ path, dependencies: all }) => {
      const listed = (forDev: boolean): Record<string, string> =>
        Object.fromEntries(
          all
            .filter(({ dev, indirect }) => dev === forDev && !indirect)
            .map((one) => [oneLine(one.name, 200), versionOf(one)]),
        );
      return { manifest: path, runtime: listed(false), development: listed(true) };
    });
  },
  lines(manifests, full) {
    const names = (listed: Record<string, string>): string[] => Object.entries(listed).map((entry) => entry.join(' '));
    return manifests.flatMap(({ manifest, runtime, development }) => [
      ...listLine(`Dependencies of ${oneLine(manifest, 200)}`, names(runtime), 10, full),
      ...listLine(`For developing ${oneLine(manifest, 200)}`, names(development), 10, full),
    ]);
  },
});
