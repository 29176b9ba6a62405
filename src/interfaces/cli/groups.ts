// The order and headings of the commands in `--help` and in the reference.

const GROUPS: [heading: string, commands: string][] = [
  ['Everyday', 'setup brief search read trace impact why edit undo run'],
  ['Explore', 'analyze git ui'],
  ['Review changes', 'session approve'],
  ['Remember and share', 'remember memory handoff export publish join attach'],
  ['Issues and releases', 'sync enrich tasks update-task gates release'],
  ['Serve agents', 'serve access start launches prompt tokens'],
];
const OTHERS = 'Maintain';
const ORDER = GROUPS.flatMap(([, commands]) => commands.split(' '));

export function groupOf(command: string): string {
  return GROUPS.find(([, commands]) => commands.split(' ').includes(command))?.[0] ?? OTHERS;
}

export function positionInHelp(command: string): number {
  return ORDER.includes(command) ? ORDER.indexOf(command) : ORDER.length;
}
