// The ways in which Ruby code is used implicitly. Every `require` at the top level runs on loading.
import { squash } from '../../core/words.ts';
import { anyOf, CAUTIOUS_RULES, type DeadCodeRules, type Suspect } from '../dead-code-rules.ts';
import { foldersAbove, joinPath } from '../paths.ts';

const PATCH_FILES = /(?:^|\/)(?:initializers|\w*(?:_ext|extensions?|patch(?:es)?))[/.]/;
/** Libraries call the public methods of these classes by the name of a route, an action or an event. */
const DISPATCHED_TYPE = /(?:Controller|Policy|Preview|Listener|Subscriber|Observer|Interceptor|Drop|Filters?)$/;

/**
 * Methods that Ruby, Rails and common gems call on any object that has them. Setters are called for the keys of a hash.
 */
const CALLED_BY_LIBRARIES = String.raw`\w+= _\w+[?!]? (?:as|from)_json serializable_hash (?:de)?serialize dump load
  (?:encode|init)_with deconstruct\w* method_added append_features read write close rewind flush matches\? render_in
  table_name\w* primary_key inheritance_column \w*sti_\w+ polymorphic_\w+ use_relative_model_naming\? model_name
  default_scope persisted\? readonly\? cache_(?:key|version)\w* human_attribute_name i18n_scope lookup_ancestors
  read_attribute_for_\w+ (?:autosave|validate)_associated_records_for_\w+ \w*timestamp_attributes_\w+ \w+_changed\?
  \w+_before_type_cast \w+_came_from_user\? (?:will_save|saved)_change_to_\w+\?? generate_unique_secure_token
  (?:default_)?url_options append_info_to_payload handle_unverified_request verified_request\? action_missing
  protect_against_forgery\? default_render local_prefixes controller_path deliver(?:!|(?:ing|ed)_email) max_attempts
  (?:un)?ransort\w+ ransack\w+ policy_class pundit_\w+ current_ability \w+_for_paper_trail flipper_\w+
  after_\w+_path_for`;

const KNOWN_BASES = String.raw`Action(?:Controller|Mailer)\.(?:Base|API) Active(?:Record|Job)\.Base ActiveSupport\.Concern
  ActiveModel\.(?:Model|Attributes|Validations) ActionView\.Helpers\.\w+ ERB\.Util Comparable Enumerable Forwardable Singleton`;

const PLAIN_MACROS = String.raw`include extend prepend private\w* public protected attr_\w+ [cm]attr_\w+ alias_\w+
  module_function define_method require\w* class_attribute class_methods included freeze lambda proc
  belongs_to has_(?:one|many)(?:_attached)? has_and_belongs_to_many has_secure_\w+ has_rich_text delegated?\w* scope
  default_scope enum validates?\w* (?:\w+_)?(?:before|after|around)_\w+ accepts_nested_attributes_for attribute
  serialize store\w* normalizes encrypts generates_token_for \w+= with_options primary_abstract_class broadcasts\w*
  helper\w* layout rescue_from protect_from_forgery skip_forgery_protection rate_limit allow_browser default
  queue_\w+ retry_on discard_on def_delegators? name table_name to_s \w+\?`;

function isUsedImplicitly({ path, definition, definitions, isExported, isStatic, hasSubtype }: Suspect): boolean {
  const type = definitions[definition.parent];
  // Outside a class, a method may be in a block that a library's class evaluates.
  if (!type) return true;
  // Gems add methods to every controller, and an application replaces them in its base class.
  if (type.name === 'ApplicationController' || (isExported && DISPATCHED_TYPE.test(type.name))) return true;
  // Rails works out the name of a route's helper from a record's class.
  if (type.name.endsWith('Helper') && /_(?:path|url)$/.test(definition.name)) return true;
  // A class in a file of another name may be a library's, reopened to replace a method that the library calls.
  const isOwnType = squash(path.replace(/^.*\/|\.\w+$/g, '')) === squash(type.name) && !PATCH_FILES.test(path);
  // A module that no class here includes may be mixed into a library's class while the program runs.
  const isLooseMixin = type.kind === 'module' && !isStatic && !type.name.endsWith('Helper') && !hasSubtype(type);
  return !isOwnType || isLooseMixin;
}

export const deadCode: DeadCodeRules = {
  ...CAUTIOUS_RULES,
  computesAnyName: true,
  refusesExtraArguments: true,
  protocolMembers: anyOf(CALLED_BY_LIBRARIES),
  knownBases: anyOf(KNOWN_BASES),
  plainMacros: anyOf(PLAIN_MACROS),
  patchFiles: PATCH_FILES,
  isInProgram({ path }, hasFile) {
    const has = (folder: string, name: string): boolean => hasFile(joinPath(folder, name));
    const isGem = (folder: string): boolean => has(folder, `${folder.replace(/.*\//, '')}.gemspec`);
    const root = foldersAbove(path).find((folder) => has(folder, 'config/application.rb') || isGem(folder));
    return root !== undefined && has(root, 'config/application.rb');
  },
  isUsedImplicitly,
  runsOnLoad: () => true,
};
