// Settings for change.
export const user = {};
export const project = {};
