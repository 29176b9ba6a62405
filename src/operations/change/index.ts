// The change operations.
export const changeOperations = {};
