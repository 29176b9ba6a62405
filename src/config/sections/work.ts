// Settings for work.
export const user = {};
export const project = {};
