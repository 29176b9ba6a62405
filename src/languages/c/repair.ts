// Blanks out the macros that keep C and C++ from parsing without a preprocessor.
import { blank, joinedBranches } from '../forms.ts';

const MACRO = String.raw`\b_{0,2}[A-Z][A-Z\d]*_[A-Z\d_]*\b`;
const ARGUMENTS = String.raw`(?:\((?:[^()\n]|\([^()\n]{0,80}\)){0,160}\))?`;
/** `class API_EXPORT Name`. */
const BEFORE_TYPE_NAME = new RegExp(
  String.raw`(?<=\b(?:class|struct) )${MACRO}${ARGUMENTS}(?= +(?!final)\w+\s*(?:final|[:{]))`,
  'g',
);
/** `API_EXPORT int open(…)`. */
const BEFORE_DECLARATION = new RegExp(
  String.raw`(?<=^[ \t]{0,8}(?:(?:static|extern|inline) )?)${MACRO}(?= +\w[\w:<>,]*[ *&]+[\w(]|[ \t]*\r?$)`,
  'gm',
);
/** `int count GUARDED_BY(lock);` and `void f() NO_THROW {`. */
const AFTER_DECLARATOR = new RegExp(
  String.raw`(?<=(?:[)\]]|\) const|[\w>*&] \w{0,60}[a-z_])\s{1,12})(?<!\b(?:if|for|while) ?\([^;{}]{0,200}|[=<] ?\([\w *]{1,60}\) |return\s{1,12}|else\s{1,12}|struct \w{0,60}\s{1,12})${MACRO}${ARGUMENTS}(?=\s{0,9}[;{]| : \w)`,
  'g',
);
/** `int WINAPI open(…)`. */
const CALLING_CONVENTION =
  /(?<=[\w*] |\()(?:WINAPI|CALLBACK|NTAPI|APIENTRY|WSAAPI|PASCAL)\b|\b[A-Z]{4,20}(?= (?:static|void) )|\b_(?:In|Out|Inout)_\w*/g;
/** `container_of(p, struct disk, link)`. */
const TYPE_ARGUMENT = /(?<=[(,]\s{0,60})struct(?= \w+,)/g;
/** The grammar ends a macro at a comment in its body. */
const MACRO_COMMENT = /\/\*[^\n]{0,200}?\*\/(?=.{0,200}\\$)/gm;
/** `"%" PRIu64`. */
const FORMAT = /\bPRI[duxX]\w+/g;
/** `LIST_FOREACH(item, list) {` is rewritten as a call followed by a block. */
const LOOP = /^([ \t]{2,40}\w*(?:foreach|for_each)\w* ?\([^;{}\n]{0,200}\)) (?=\{)/gim;

/** `TEST_CASE("title") {` is rewritten in the same way. */
const TITLED_TEST = /^([A-Z_]{4,40}\(".{0,200}\))[ ](?=\{)/gm;

/** `new Node*[count]`, and the type in `va_arg(list, char*)`. */
const POINTER_TYPE = /(?<=\bnew (?:const )?[\w:]{1,80} ?)\*+(?= ?\[)|(?<=\bva_arg\(\w{1,40}), ?[\w :*]{1,80}(?=\))/g;
/** `void (Disk::*flush)()` declares a pointer to a member, and `disk->*flush` uses one. */
const MEMBER_POINTER = /(?<=\()\w{1,80}::(?=\*)|(?<=[\w)])->(?=\*)/g;

export function repair(text: string): string {
  return text
    .replace(BEFORE_TYPE_NAME, blank)
    .replace(BEFORE_DECLARATION, blank)
    .replace(AFTER_DECLARATOR, blank)
    .replace(CALLING_CONVENTION, blank)
    .replace(TYPE_ARGUMENT, blank)
    .replace(MACRO_COMMENT, blank)
    .replace(FORMAT, blank)
    .replace(POINTER_TYPE, blank)
    .replace(MEMBER_POINTER, blank)
    .replace(TITLED_TEST, '$1;')
    .replace(LOOP, '$1;');
}

export const secondRepair = (text: string): string => repair(joinedBranches(text));
