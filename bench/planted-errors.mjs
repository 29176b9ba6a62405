// Plants errors of four kinds in a repository's files. Places are found by patterns in the text, never by codelore.

const C_LIKE = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:[^"\\]|\\[\s\S])*"|`[^`]*`|'(?:[^'\\\n]|\\.)*'/g;
const KEYWORD =
  /^(?:this|self|Self|super|true|false|True|False|None|null|undefined|await|async|func|function|match|lambda|typeof|struct|crate|unsafe)$/;
const all = (text, pattern) => [...text.matchAll(pattern)];

/**
 * `knownType` matches the types that extend nothing. `typed` and `receiver` match a variable of a type.
 * `block` matches a type's declaration up to its body, and `required` the required fields in that body.
 */
export const LANGUAGES = {
  hono: {
    files: /^src\/.*\.tsx?$/,
    noCode: C_LIKE,
    imports: /^import (?:type )?\{ (\w+) \} from .*\n/gm,
    knownType: /^(?:export )?(?:class|interface) (\w+) \{/gm,
    typed: /\b(?<variable>\w+): (?<type>\w+)[,)\n]/g,
    receiver: /^(?:export )?class (?<type>\w+) \{(?<body>[\s\S]*?)^\}/gm,
    self: 'this',
    block: /^(?:export )?(?:interface (\w+)|type (\w+) =) \{\n([\s\S]*?)^\}/gm,
    required: /^ {2}(\w+):/gm,
    literal: /^( *)(?:export )?const \w+: (\w+) = \{\n([\s\S]*?)^\1\}/gm,
    newField: '  plantedField: string\n',
  },
  flask: {
    files: /^(?:src|tests)\/.*\.py$/,
    noCode: /#.*|"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g,
    imports: /^(?:from (?!__future__)[\w.]+ )?import (\w+)\n/gm,
    knownType: /^class (\w+):/gm,
    typed: /\b(?<variable>\w+): (?<type>\w+)[,)]/g,
    receiver: /^class (?<type>\w+):(?<body>(?:\n(?: .*)?)*)/gm,
    self: 'self',
    missingFields: constructorCalls,
  },
  gin: {
    files: /\.go$/,
    noCode: C_LIKE,
    imports: /^\t"(?:[\w./]+\/)?([a-z]+)"\n/gm,
    knownType: /^type (\w+) struct \{\n(?:(?:\t\w+ +\S.*|\t\/\/.*)?\n)*\}/gm,
    typed: /\b(?<variable>\w+) \*?(?<type>\w+)[,)].*\{\n/g,
    missingFields: positionalLiterals,
  },
  ripgrep: {
    files: /^crates\/.*\.rs$/,
    noCode: /\/\/.*|\/\*[\s\S]*?\*\/|\br(#*)"[\s\S]*?"\1|"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\\n]|\\.)'/g,
    imports: /^use [\w:]+::(\w+);\n/gm,
    knownType: /^(?:pub\S* )?struct (\w+) \{/gm,
    typed: /\b(?<variable>\w+): &?(?:mut )?(?<type>\w+)[,)].*\{\n/g,
    receiver: /^impl (?<type>\w+) \{(?<body>[\s\S]*?)^\}/gm,
    self: 'self',
    block: /^(?:pub\S* )?struct (\w+)() \{\n([\s\S]*?)^\}/gm,
    required: /^ {4}(?:pub\S* )?(\w+):/gm,
    literal: /^( +)(\w+) \{\n([\s\S]*?)^\1\}/gm,
    newField: '    planted_field: u8,\n',
  },
};

/** A plant replaces a range of a file. `word` is what a finding must name, if it must name anything. */
const plant = ({ path }, start, length, text, word) => ({ path, start, length, text, word });

function misspelt(file, start, name) {
  const wrong = name.slice(0, -2) + name.at(-1) + name.at(-2);
  return file.words.has(wrong) ? [] : plant(file, start, name.length, wrong, wrong);
}

function undefinedNames(files) {
  return files.flatMap((file) =>
    all(file.code, /(?<=\breturn | :?= |\w\()[A-Za-z_]\w{3,}(?=[(.;,)\n])/g)
      .filter(({ 0: name, index }) => {
        const line = file.code.slice(file.code.lastIndexOf('\n', index) + 1, index);
        // Parameters, patterns and attributes are no uses.
        const declares =
          /\b(?:def|function|func|fn|type)\b|#\[|^\s*(?:async )?\w+\($|\b(?:let|for) [^=]*$|\bpub\($/.test(line);
        const isPattern = /^[^\n]*=>/.test(file.code.slice(index, index + 200));
        return !KEYWORD.test(name) && !declares && !isPattern;
      })
      .flatMap(({ 0: name, index }) => misspelt(file, index, name)),
  );
}

function missingImports(files, { imports }) {
  return files.flatMap((file) =>
    all(file.text, imports).flatMap(({ 0: line, 1: name, index }) => {
      const rest = file.code.slice(0, index) + file.code.slice(index + line.length);
      const isUsed = new RegExp(`(?<![\\w.:]|import |use )${name}(?:[.(<,)\\n]|::| [{=|])`).test(rest);
      const isImportedAgain = new RegExp(`\\b(?:import|use) .*\\b${name}\\b`).test(rest);
      const isCode = /[^\s~]/.test(file.code.slice(index, index + line.length));
      return isCode && isUsed && !isImportedAgain ? plant(file, index, line.length, '', name) : [];
    }),
  );
}

function unknownMembers(files, { knownType, typed, receiver, self }) {
  const known = new Set(files.flatMap(({ code }) => all(code, knownType).map(([, name]) => name)));
  const usesOf = (file, variable, start, text) =>
    all(text, new RegExp(`(?<=(?<![\\w.])${variable}\\.)[A-Za-z]\\w{3,}\\b(?!: | = )`, 'g')).flatMap((use) =>
      misspelt(file, start + use.index, use[0]),
    );
  return files.flatMap((file) => {
    const ofKnownType = (pattern) =>
      pattern ? all(file.code, pattern).filter(({ groups }) => known.has(groups.type)) : [];
    return [
      ...ofKnownType(receiver).flatMap((found) => usesOf(file, self, found.index, found[0])),
      ...ofKnownType(typed).flatMap(({ index, groups }) =>
        usesOf(file, groups.variable, index, file.code.slice(index, index + 400).split('\n\n')[0]),
      ),
    ];
  });
}

/** Takes a required field out of a literal, or gives a new one to the literal's type. */
function literalFields(files, { block, required, literal, newField }) {
  const types = files.flatMap((file) =>
    all(file.code, block).map(({ 0: whole, 1: name, 2: alias, 3: body, index }) => ({
      file,
      name: name ?? alias,
      fields: all(body, required).map(([, field]) => field),
      bodyStart: index + whole.indexOf('\n') + 1,
    })),
  );
  return files.flatMap((file) =>
    all(file.code, literal).flatMap(({ 0: whole, 1: indent, 2: name, index }) => {
      const named = types.filter((type) => type.name === name);
      const type = named.length === 1 ? named[0] : named.find((one) => one.file === file);
      if (!type || /\n *\.\./.test(whole)) return [];
      const lines = all(whole, new RegExp(`^${indent} {2,4}(\\w+)(?:: .*)?,\\n`, 'gm'));
      return [
        plant(type.file, type.bodyStart, 0, newField, newField.match(/\w+/)[0]),
        ...lines
          .filter(([, field]) => type.fields.includes(field))
          .map((line) => plant(file, index + line.index, line[0].length, '', line[1])),
      ];
    }),
  );
}

/** In Go only a literal without keys can lack a field. Takes its last value, or gives its struct a new field. */
function positionalLiterals(files) {
  const structs = new Set(files.flatMap(({ code }) => all(code, /^type (\w+) struct \{/gm).map(([, name]) => name)));
  const shortened = (file, start, code, pattern) =>
    all(code, pattern).map(({ indices, groups }) =>
      plant(file, start + indices.groups.last[0], groups.last.length, ''),
    );
  const values = String.raw`\{[^:{}\n]+(?<last>, [^:,{}()\n]+)\}`;
  return files.flatMap((file) => [
    ...shortened(file, 0, file.code, new RegExp(`(?<![\\w.\\]])(?:${[...structs].join('|')})${values}`, 'dg')),
    ...all(file.code, /\[\]struct \{\n(?:.*[^{\n]\n)+?\t*\}\{\n(?:\t+\{[^:\n]+\},.*\n)+/g).flatMap(
      ({ 0: table, index }) => [
        plant(file, index + table.indexOf('\n') + 1, 0, '\t\tplantedField int\n'),
        ...shortened(file, index, table, new RegExp(`^\\t+${values},`, 'dgm')),
      ],
    ),
  ]);
}

/** Python's literals are calls of a class. Takes the arguments from a call of one that requires some. */
function constructorCalls(files) {
  const requiring = /^class (\w+).*:\n(?:(?: .*)?\n)*? {4}def __init__\(\s*self,\s*(\w+)(?:: [^=,)\n]+)?[,)]/gm;
  const parameters = new Map(files.flatMap(({ code }) => all(code, requiring).map(([, name, first]) => [name, first])));
  return files.flatMap((file) =>
    all(file.code, /(?<!class )\b([A-Z]\w+)\(([^()]+)\)/dg).flatMap((call) =>
      parameters.has(call[1]) ? plant(file, call.indices[2][0], call[2].length, '', parameters.get(call[1])) : [],
    ),
  );
}

/** By kind, every error that could be planted. `texts` maps paths to their text. */
export function possibleErrors(language, texts) {
  const words = new Set([...texts.values()].flatMap((text) => text.match(/\w+/g) ?? []));
  // Quotes stay, so that a string still counts as a value.
  const blanked = (found) => found.replace(/[^\s"'`]/g, /^(?:\/[/*]|#)/.test(found) ? ' ' : '~');
  const files = [...texts].map(([path, text]) => ({ path, text, words, code: text.replace(language.noCode, blanked) }));
  return {
    name: undefinedNames(files),
    import: missingImports(files, language),
    member: unknownMembers(files, language),
    field: (language.missingFields ?? literalFields)(files, language),
  };
}
