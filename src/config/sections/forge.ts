// Settings for forge.
export const user = {};
export const project = {};
