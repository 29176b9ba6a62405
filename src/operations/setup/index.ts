// The setup operations.
export const setupOperations = {};
