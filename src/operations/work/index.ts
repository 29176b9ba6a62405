// The work operations.
export const workOperations = {};
