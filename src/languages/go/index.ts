// Go. A method stands outside its type, so its receiver is captured as the owner.
import type { Language } from '../language.ts';

const TYPE_NAME = '(type_identifier) @owner (generic_type type: (_) @owner)';

const query = `
(comment) @comment
(function_declaration name: (_) @name) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [${TYPE_NAME} (pointer_type [${TYPE_NAME}])]))
  name: (_) @name) @method
(type_alias name: (_) @name) @type
(type_spec name: (_) @name) @type
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
(method_elem name: (_) @name) @method
(type_spec type: (struct_type (field_declaration_list (field_declaration (field_identifier) @name) @field)))
(source_file (const_declaration (const_spec (identifier) @name) @constant))
(source_file (var_declaration (var_spec (identifier) @name) @variable))
(source_file (var_declaration (var_spec_list (var_spec (identifier) @name) @variable)))
`;

export const go: Language = { name: 'Go', files: ['.go'], role: 'code', grammar: { name: 'go', query } };
