// Rust. An `impl` block takes the name of its type, so that its functions read `Type.function`.
import type { Language } from '../language.ts';

const TYPE_NAME = `(type_identifier) @name (primitive_type) @name (scoped_type_identifier name: (_) @name)
  (generic_type type: [(type_identifier) @name (scoped_type_identifier name: (_) @name)])`;

const query = `
[(line_comment) (block_comment)] @comment
(attribute_item) @attribute
(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @struct
(field_declaration name: (_) @name) @field
(enum_item name: (_) @name) @enum
(enum_variant name: (_) @name) @constant
(trait_item name: (_) @name) @interface
(impl_item type: [${TYPE_NAME} (reference_type type: [${TYPE_NAME}])]) @impl
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @variable
(macro_definition name: (_) @name) @macro
(mod_item name: (_) @name body: (_)) @module
(mod_item name: (_) @name body: (_) (#match? @name "^tests?$")) @test
`;

export const rust: Language = { name: 'Rust', files: ['.rs'], role: 'code', grammar: { name: 'rust', query } };
