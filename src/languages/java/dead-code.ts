// The ways in which Java code is used implicitly.
import { isType } from '../../core/definitions.ts';
import type { DeadCodeRules } from '../dead-code-rules.ts';

const BEAN_ACCESSOR = /^(?:get|set|is)(?=\p{Lu})/u;

export const deadCode: DeadCodeRules = {
  complete: true,
  privacy: 'namespace',
  api: 'modifiers',
  reflects: 'all',
  internalFolders: /\/internal\//,
  protocolMembers: /^(?:serialVersionUID|serialPersistentFields|readObjectNoData|finalize|clone|valueOf|fromString)$/,
  accessorPrefix: BEAN_ACCESSOR,
  isUsedImplicitly: ({ definition: { name, kind }, isExported, isStatic, hasImplicitlyUsedMember }) =>
    (isExported && !isStatic && BEAN_ACCESSOR.test(name)) || (isType(kind) && hasImplicitlyUsedMember()),
};
