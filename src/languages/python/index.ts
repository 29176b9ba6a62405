// Python. A string that stands alone as a statement is a docstring.
import type { Language } from '../language.ts';

const query = `
(comment) @comment
(expression_statement (string) @comment)
(decorated_definition) @wrapper
(module (expression_statement (assignment left: (identifier) @name) @variable))
(module (expression_statement (assignment left: (identifier) @name) @constant) (#match? @name "^_*[A-Z][A-Z0-9_]+$"))
(class_definition body: (block (expression_statement (assignment left: (identifier) @name) @field)))
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @type
(class_definition name: (_) @name) @class
(function_definition name: (_) @name) @function
`;

export const python: Language = {
  name: 'Python',
  files: ['.py', '.pyi', '.pyw'],
  role: 'code',
  grammar: { name: 'python', query },
};
