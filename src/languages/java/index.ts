// Java. Annotations are part of a declaration's node, so they need no capture.
import type { Language } from '../language.ts';

const query = `
[(line_comment) (block_comment)] @comment
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(annotation_type_element_declaration name: (_) @name) @method
(enum_declaration name: (_) @name) @enum
(enum_constant name: (_) @name) @constant
(method_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @method
(compact_constructor_declaration name: (_) @name) @method
(constant_declaration declarator: (variable_declarator name: (_) @name)) @constant
(field_declaration declarator: (variable_declarator name: (_) @name)) @field
(field_declaration (modifiers "static" "final") declarator: (variable_declarator name: (_) @name)) @constant
`;

export const java: Language = { name: 'Java', files: ['.java'], role: 'code', grammar: { name: 'java', query } };
