// Names the programming language of a file extension. It needs no grammar, so it covers more languages than the index.

const ENDINGS: Record<string, string> = {
  TypeScript: 'ts tsx mts cts',
  JavaScript: 'js jsx mjs cjs',
  Python: 'py pyi pyx',
  Go: 'go',
  Rust: 'rs',
  Java: 'java',
  Kotlin: 'kt',
  Scala: 'scala sc',
  Groovy: 'groovy',
  Clojure: 'clj cljs cljc',
  C: 'c',
  'C++': 'cc cpp cxx hpp hh hxx',
  'C#': 'cs',
  'F#': 'fs fsx',
  'Visual Basic': 'vb',
  'Objective-C': 'm mm',
  Swift: 'swift',
  Dart: 'dart',
  Ruby: 'rb rake',
  PHP: 'php',
  Perl: 'pl pm',
  Lua: 'lua',
  R: 'r',
  Julia: 'jl',
  Elixir: 'ex exs',
  Erlang: 'erl hrl',
  Gleam: 'gleam',
  Haskell: 'hs',
  OCaml: 'ml mli',
  Elm: 'elm',
  Zig: 'zig',
  Nim: 'nim',
  Crystal: 'cr',
  Fortran: 'f90 f95 f03',
  COBOL: 'cob cbl',
  Assembly: 'asm s',
  CUDA: 'cu',
  Solidity: 'sol',
  Shell: 'sh bash zsh',
  PowerShell: 'ps1 psm1',
  SQL: 'sql',
  Vue: 'vue',
  Svelte: 'svelte',
  Astro: 'astro',
  HTML: 'html htm',
  CSS: 'css scss sass less',
  Terraform: 'tf',
  Nix: 'nix',
  Protobuf: 'proto',
  GDScript: 'gd',
};

const BY_ENDING = new Map(
  Object.entries(ENDINGS).flatMap(([name, endings]) => endings.split(' ').map((ending) => [ending, name] as const)),
);

export function languageNameOf(path: string): string | undefined {
  const dot = path.lastIndexOf('.');
  return dot < 0 ? undefined : BY_ENDING.get(path.slice(dot + 1).toLowerCase());
}
