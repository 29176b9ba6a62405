// Settings for history.
export const user = {};
export const project = {};
