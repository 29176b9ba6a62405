// The files in which to look for signs of a framework, so that a project in another language reads none.
export const SCRIPTS = /\.[cm]?[jt]sx?$/;
export const PYTHON = /\.py$/;
export const GO = /\.go$/;
export const RUST = /\.rs$/;
export const JVM = /\.(?:java|kt)$/;
export const CSHARP = /\.cs$/;
export const RUBY = /\.rb$/;
export const PHP = /\.php$/;
