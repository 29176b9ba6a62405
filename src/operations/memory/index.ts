// The memory operations.
export const memoryOperations = {};
