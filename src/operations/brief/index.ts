// The brief operations.
export const briefOperations = {};
