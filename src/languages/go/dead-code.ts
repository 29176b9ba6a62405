// The ways in which Go code is used implicitly.
import type { DeadCodeRules } from '../dead-code-rules.ts';

export const deadCode: DeadCodeRules = {
  complete: true,
  privacy: 'namespace',
  api: 'modifiers',
  reflects: 'nothing',
  refusesExtraArguments: true,
  internalFolders: /(?:^|\/)internal\//,
  // Interfaces are implemented implicitly, so any exported method may implement an external one.
  protocolMembers: /^\p{Lu}/u,
  isInProgram: ({ namespace }) => namespace === 'main',
  // With `iota`, removing a constant from a group would change the values of those that follow.
  isUsedImplicitly: ({ definition, definitions }) =>
    definition.kind === 'constant' &&
    definitions[definitions.indexOf(definition) + 1]?.startLine === definition.endLine + 1,
};
