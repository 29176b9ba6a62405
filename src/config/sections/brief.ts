// Settings for brief.
export const user = {};
export const project = {};
