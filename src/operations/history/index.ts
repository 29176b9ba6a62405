// The history operations.
export const historyOperations = {};
