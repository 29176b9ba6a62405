// mix.exs.
import { literalDependencies, type ManifestFormat } from '../manifest.ts';

export const mixExs: ManifestFormat = {
  file: /^mix\.exs$/,
  read: (source) => ({
    name: /\bapp: :(\w+)/.exec(source)?.[1],
    dependencies: literalDependencies(source, /\{:(?<name>\w+), (?:"(?<version>[^"]+)"|git)/, /only:/),
  }),
};
