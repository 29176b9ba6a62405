// The graph operations.
export const graphOperations = {};
