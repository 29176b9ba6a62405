// How Go code is used without a visible use.
import type { DeadCodeRules } from '../dead-code-rules.ts';

export const deadCode: DeadCodeRules = {
  complete: true,
  privacy: 'namespace',
  api: 'modifiers',
  reflects: 'nothing',
  refusesExtraArguments: true,
  internalFolders: /(?:^|\/)internal\//,
  // Interfaces are met without being named, so any exported method may meet one from outside.
  protocolMembers: /^\p{Lu}/u,
  isInProgram: ({ namespace }) => namespace === 'main',
  // A constant in a group may hold the place that gives the next ones their values.
  isUsedImplicitly: ({ definition, definitions }) =>
    definition.kind === 'constant' &&
    definitions[definitions.indexOf(definition) + 1]?.startLine === definition.endLine + 1,
};
