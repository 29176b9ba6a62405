// The forge operations.
export const forgeOperations = {};
