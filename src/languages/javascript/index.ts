// JavaScript with JSX. TypeScript builds on the rules that the two grammars share.

import type { Language, Linking } from '../language.ts';
import type { ExpressionRules } from '../recorder.ts';
import { deadCode } from './dead-code.ts';
import { expressions as plain } from './expressions.ts';
import { LIBRARY } from './libraries.ts';
import { resolver } from './resolver.ts';
import { classOf, rules } from './rules.ts';

export const expressions: ExpressionRules = { ...plain, class: classOf };

export const linking: Linking = {
  family: 'javascript',
  deadCode,
  refactorRules: async () => (await import('./refactoring.ts')).refactorRules,
  visibility: 'exports',
  resolver,
  library: LIBRARY,
};

export const javascript: Language = {
  name: 'JavaScript',
  files: ['.js', '.jsx', '.mjs', '.cjs'],
  interpreters: ['node', 'nodejs', 'zx'],
  role: 'code',
  checkRules: async () => (await import('./checks.ts')).checkRules,
  codeRules: async () => (await import('./code.ts')).codeRules,
  grammar: { name: 'javascript', rules, expressions },
  linking,
};
