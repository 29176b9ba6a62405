// A bundler plugin for CommonJS chunks. The bundler exports everything through getters, in case a variable is assigned
// again, so each use of another chunk's function or constant costs a call. This exports those two kinds directly.
const GETTER =
  /Object\.defineProperty\(exports, ['"]([\w$]+)['"], \{\s*enumerable: true,\s*get: function ?\(\) \{\s*return ([\w$]+);\s*\}\s*\}\);/g;
const CONSTANT = /^(?:const|(?:async )?function\*?) ([\w$]+)/gm;

export const plainExports = {
  name: 'plain-exports',
  renderChunk(code) {
    const constants = new Set(Array.from(code.matchAll(CONSTANT), ([, name]) => name));
    return code.replace(GETTER, (getter, key, name) => (constants.has(name) ? `exports.${key} = ${name};` : getter));
  },
};
