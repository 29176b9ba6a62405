// Biome or Prettier, whichever the project formats a file with.
import { dirname, join, resolve } from 'node:path';
import { type Formatter, parseFile, type Surroundings } from '../disk.ts';
import { uses } from '../manifest.ts';
import { at, parseJsonLeniently, strings, text } from '../parse.ts';
import { packageJson } from './manifest.ts';

/** The files that each section of Biome's settings applies to. */
const BIOME_FILES = { javascript: /\.[cm]?[jt]sx?$/i, json: /\.jsonc?$/i, css: /\.css$/i, graphql: /\.graphql$/i };
const ONLY_PRETTIER = /\.(?:mdx?|ya?ml|html|vue|scss|less|json5)$/i;
const PRETTIER_CONFIGS = ['', '.json', '.yml', '.yaml', '.js', '.cjs', '.mjs', '.toml'].map(
  (ending) => `.prettierrc${ending}`,
);

function installed(
  around: Surroundings,
  name: string,
  from: string,
  config: string,
  args: string[],
): Formatter | undefined {
  const [manifest] = around.find(`node_modules/${from}/package.json`);
  const bin = at(manifest && parseFile(manifest, packageJson.read)?.document, 'bin');
  const entry = text.parse(bin) ?? text.parse(at(bin, name));
  if (!manifest || !entry) return undefined;
  return { name, command: [process.execPath, join(dirname(manifest), entry), ...args], cwd: dirname(config) };
}

/** A project may use Biome only to lint. A language's own setting comes before the general one. */
function biomeFormats(configs: readonly string[], section: string): boolean {
  const read = (path: string): unknown => parseFile(path, parseJsonLeniently);
  const [nearest = '', ...above] = configs;
  const bases = strings.parse([at(read(nearest), 'extends')].flat()).reverse();
  const inherited = bases.flatMap((base) => (base === '//' ? above.slice(-1) : resolve(dirname(nearest), base)));
  const documents = [nearest, ...inherited].map(read);
  const settings = [[section, 'formatter'], ['formatter']].flatMap((keys) =>
    documents.map((document) => at(document, ...keys, 'enabled')),
  );
  return settings.find((enabled) => typeof enabled === 'boolean') ?? true;
}

export function formatter(around: Surroundings): Formatter | undefined {
  const { file, find } = around;
  const section = Object.entries(BIOME_FILES).find(([, files]) => files.test(file))?.[0];
  if (!section && !ONLY_PRETTIER.test(file)) return undefined;
  const biomeConfigs = find('biome.json', 'biome.jsonc');
  const biomeConfig = section && biomeFormats(biomeConfigs, section) ? biomeConfigs[0] : undefined;
  const biome =
    biomeConfig && installed(around, 'biome', '@biomejs/biome', biomeConfig, ['format', `--stdin-file-path=${file}`]);
  if (biome) return biome;
  // Prettier is often installed only because something else depends on it.
  const choosesPrettier = (path: string): boolean => {
    const manifest = parseFile(path, packageJson.read);
    return uses(manifest, 'prettier') || !!at(manifest?.document, 'prettier');
  };
  const chosenIn = find('package.json').find(choosesPrettier) ?? find(...PRETTIER_CONFIGS)[0];
  return chosenIn ? installed(around, 'prettier', 'prettier', chosenIn, [`--stdin-filepath=${file}`]) : undefined;
}
