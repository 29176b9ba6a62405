// TypeScript and TSX: two grammars, one query.
import { fieldPatterns, SHARED_PATTERNS } from '../javascript/index.ts';
import type { Language } from '../language.ts';

const query = `${SHARED_PATTERNS}${fieldPatterns('public_field_definition', 'name')}
(ambient_declaration) @wrapper
(ambient_declaration (lexical_declaration (variable_declarator name: (identifier) @name)) @constant)
(function_signature name: (_) @name) @function
(abstract_class_declaration name: (_) @name) @class
(abstract_method_signature name: (_) @name) @method
(class_body (method_signature name: (_) @name) @method)
(interface_declaration name: (_) @name) @interface
(interface_body (method_signature name: (_) @name) @method)
(interface_body (property_signature name: (property_identifier) @name) @field)
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(enum_body name: (_) @name @constant)
(enum_assignment name: (_) @name) @constant
(internal_module name: (_) @name) @module
(module name: [(identifier) @name (string (string_fragment) @name)]) @module
`;

export const typescript: Language = {
  name: 'TypeScript',
  files: ['.ts', '.mts', '.cts'],
  role: 'code',
  grammar: { name: 'typescript', query },
};

export const tsx: Language = { name: 'TSX', files: ['.tsx'], role: 'code', grammar: { name: 'tsx', query } };
