// Writes the licences of everything that the bundle and the grammars carry.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

function packageNotice(folder) {
  const { name, version, license, repository } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[sc]e|notice)/i.test(file));
  const source = repository ? `\nSource: ${repository.url ?? repository}` : '';
  return [
    `${name} ${version} (${license})${source}`,
    ...files.map((file) => readFileSync(`${folder}/${file}`, 'utf8')),
  ].join('\n\n');
}

export function writeNotices(moduleIds, grammars) {
  const folders = moduleIds.flatMap((id) => /^[^\0]*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []);
  const mit = readFileSync('LICENSE', 'utf8').replace(/^[\s\S]*?(?=Permission)/, '');
  // Some grammars are under this licence, whose text the compiler's package holds unchanged.
  const apache = readFileSync('node_modules/typescript/LICENSE.txt', 'utf8');
  const credits = grammars.map(
    ({ names, source, licence, copyright }) =>
      `Grammar ${names.join(', ')}, from github.com/${source} (${licence})\n${copyright}`,
  );
  const notices = [...[...new Set(folders)].sort().map(packageNotice), `${credits.join('\n\n')}\n\n${mit}`, apache];
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices.join(`\n\n${'-'.repeat(80)}\n\n`));
}
