// JavaScript with JSX. TypeScript builds on the patterns that the two grammars share.
import type { Language } from '../language.ts';

const FUNCTION = '[(arrow_function) (function_expression) (generator_function)]';
const TEST_CALL = '"^(describe|it|test|suite|context|bench)$"';

export const SHARED_PATTERNS = `
(comment) @comment
(decorator) @attribute
(export_statement) @wrapper

(program (lexical_declaration "const" (variable_declarator name: (identifier) @name)) @constant)
(program (lexical_declaration "let" (variable_declarator name: (identifier) @name)) @variable)
(program (variable_declaration (variable_declarator name: (identifier) @name)) @variable)
(export_statement (lexical_declaration "const" (variable_declarator name: (identifier) @name)) @constant)
(export_statement (lexical_declaration "let" (variable_declarator name: (identifier) @name)) @variable)
(export_statement (variable_declaration (variable_declarator name: (identifier) @name)) @variable)

(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(lexical_declaration (variable_declarator name: (identifier) @name value: ${FUNCTION})) @function
(variable_declaration (variable_declarator name: (identifier) @name value: ${FUNCTION})) @function
(return_statement (function_expression name: (_) @name) @function)
(export_statement "default" @name value: ${FUNCTION}) @function

(class_declaration name: (_) @name) @class
(lexical_declaration (variable_declarator name: (identifier) @name value: (class))) @class
(assignment_expression right: (class name: (_) @name)) @class
(export_statement "default" @name value: (class)) @class
(method_definition name: (_) @name) @method
(pair key: (property_identifier) @name value: ${FUNCTION}) @method

(assignment_expression left: (member_expression property: (_) @name) right: ${FUNCTION}
  (#not-eq? @name "exports")) @function
(assignment_expression left: (member_expression property: (_) @exports) right: (function_expression name: (_) @name)
  (#eq? @exports "exports")) @function
(assignment_expression
  left: (member_expression object: (member_expression object: (identifier) @owner property: (_) @prototype)
    property: (_) @name)
  right: ${FUNCTION}
  (#eq? @prototype "prototype")) @method

(call_expression
  function: [(identifier) @callee (member_expression object: (identifier) @callee)]
  arguments: (arguments . (string . (string_fragment) @name) ${FUNCTION})
  (#match? @callee ${TEST_CALL})) @test
`;

export const fieldPatterns = (node: string, name: string): string => `
(${node} ${name}: (_) @name) @field
(${node} ${name}: (_) @name value: ${FUNCTION}) @method
`;

export const javascript: Language = {
  name: 'JavaScript',
  files: ['.js', '.jsx', '.mjs', '.cjs'],
  role: 'code',
  grammar: { name: 'javascript', query: SHARED_PATTERNS + fieldPatterns('field_definition', 'property') },
};
