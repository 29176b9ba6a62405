// Edits to other programs' files: a removal gives back the bytes from before the setting.
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, it } from 'vitest';
import { cutBlock, putBlock } from '../../../src/features/setup/blocks.ts';
import { knownClients } from '../../../src/features/setup/clients.ts';
import { APPEND, removeJson, setJson } from '../../../src/features/setup/json-edit.ts';
import { getToml, setToml } from '../../../src/features/setup/toml-edit.ts';
import { shellLine } from '../../../src/platform/process/launch.ts';

const draftOf = (text) => ({ file: 'x', bytes: undefined, text, traces: {} });
const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', '\n\n  ', ' // a, }\n', ' /* , */ ', '// b  \r\n');
const container = ([open, close], members) =>
  fc.tuple(members, fc.array(gap, { minLength: 9, maxLength: 9 }), fc.boolean()).map(([items, gaps, trailing]) => {
    const body = items.map((item, index) => gaps[index * 2] + item + gaps[index * 2 + 1]).join(',');
    return open + body + (trailing && items.length > 0 ? ',' : '') + gaps[8] + close;
  });
const objectWith = (member) =>
  container(
    '{}',
    member.chain((text) => fc.shuffledSubarray(['"a": 1', '"b":{"c":[]}', ...(text ? [text] : [])])),
  );
const list = container('[]', fc.subarray(['1', '{"x": 2}']));
const object = objectWith(objectWith(list.map((text) => `"list": ${text}`)).map((text) => `"outer":${text}`));
const document = fc
  .tuple(gap, fc.oneof({ arbitrary: object, weight: 9 }, { arbitrary: gap, weight: 1 }), gap)
  .map((parts) => parts.join(''));

it('sets and removes values in any JSON with comments, and moves no other byte', () => {
  const read = (text) => {
    const errors = [];
    const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    expect(errors).toEqual([]);
    return value ?? {};
  };
  const property = fc.property(document, (text) => {
    const [draft, before] = [draftOf(text), read(text)];
    const items = before.outer?.list ?? [];
    setJson(draft, ['outer', 'ours'], { args: ['$&'] });
    setJson(draft, ['outer', 'list', APPEND], { ours: true });
    const outer = { ...before.outer, ours: { args: ['$&'] }, list: [...items, { ours: true }] };
    expect(read(draft.text)).toEqual({ ...before, outer });
    removeJson(draft, ['outer', 'ours']);
    removeJson(draft, ['outer', 'list', items.length]);
    expect(draft.text).toBe(text);
  });
  fc.assert(property, { seed: 5, numRuns: 600 });
});

it('appends lines to any text, and cuts them out exactly', () => {
  const texts = fc.array(fc.constantFrom('a', ' ', '\n', '\r\n'), { maxLength: 6 }).map((parts) => parts.join(''));
  const property = fc.property(texts, (text) => {
    const longer = putBlock(text, '<\n>');
    expect(cutBlock(longer, { start: longer.indexOf('<'), end: longer.indexOf('>') + 1 })).toBe(text);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

it('changes one TOML table with those below it, or refuses', () => {
  const path = ['mcp_servers', 'codelore'];
  const rest = '\n# The other one\n[mcp_servers.codelore2]\nurl = "x" # kept\n';
  const draft = draftOf(
    `a = 1\n\n[mcp_servers."codelore"]\nargs = [\n "x",\n]\n\n[mcp_servers.codelore.env]\nA = "b"\n${rest}`,
  );
  setToml(draft, path, { command: 'C:\\Program Files\\node.exe' });
  expect(getToml(draft, path)).toEqual({ command: 'C:\\Program Files\\node.exe' });
  setToml(draft, path, undefined);
  expect(draft.text).toBe(`a = 1\n${rest}`);
  expect(() => setToml(draftOf('mcp_servers = { a = { url = "x" } }\n'), path, { command: 'x' })).toThrow(
    'a table of its own',
  );
});

it('quotes a command for sh and for PowerShell, and knows where each system keeps settings', () => {
  expect(shellLine(['/a b/node', "it's $HOME", 'x'], 'linux')).toBe(`'/a b/node' 'it'\\''s $HOME' x`);
  expect(shellLine(['C:\\Program Files\\node.exe', "it's $x"], 'win32')).toBe(
    `& 'C:\\Program Files\\node.exe' 'it''s $x'`,
  );
  const desktop = (...args) =>
    knownClients(...args)
      .find(({ name }) => name === 'claude-desktop')
      .file.replaceAll('\\', '/');
  expect(desktop({ APPDATA: '/roaming' }, 'win32', '/h')).toBe('/roaming/Claude/claude_desktop_config.json');
  expect(desktop({}, 'darwin', '/h')).toBe('/h/Library/Application Support/Claude/claude_desktop_config.json');
});
