// The commands operations.
export const commandsOperations = {};
