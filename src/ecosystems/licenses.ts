// Helpers for finding the licences of dependencies on this machine: in lock files, installed packages and caches.
import type { Dependency } from './manifest.ts';

export interface Licensed extends Dependency {
  license?: string;
}

/** What is installed for one manifest. Paths are relative to the manifest's folder. */
export interface InstalledPackages {
  /** The dependencies that the manifest names. */
  declared: readonly Dependency[];
  /** The text of a file, or the names in a folder, if it may be read. */
  read(path: string): string | undefined;
  list(path: string): string[];
}

/** A name from a manifest must not lead out of the cache that it is looked up in. */
export const isSafeName = (...parts: string[]): boolean => parts.every((part) => /^\w[\w.!@+~-]{0,200}$/.test(part));

/** The SPDX expression for a choice among licences. */
export const anyOf = (licenses: readonly string[]): string | undefined => licenses.join(' OR ') || undefined;

/** Titles of licences, as manifests and licence texts give them. */
const TITLES: readonly (readonly [RegExp, string])[] = [
  [/\b(?:GNU )?Affero|\bAGPL ?v?3/i, 'AGPL-3.0-only'],
  [/\b(?:GNU )?(?:Lesser|Library) General Public.{0,40}(?:v|version )3|\bLGPL ?v?3/i, 'LGPL-3.0-only'],
  [/\b(?:GNU )?(?:Lesser|Library) General Public|\bLGPL/i, 'LGPL-2.1-only'],
  [/(?:General Public|\bGPL).{0,60}Classpath/i, 'GPL-2.0-only WITH Classpath-exception-2.0'],
  [/\bGeneral Public.{0,40}(?:v|version )2|\bGPL ?v?2/i, 'GPL-2.0-only'],
  [/\bGeneral Public.{0,40}(?:v|version )3|\bGPL ?v?3/i, 'GPL-3.0-only'],
  [/\bGNU General Public|^GPL$/i, 'GPL-1.0-or-later'],
  [/\bMozilla Public.{0,30}2\.0/i, 'MPL-2.0'],
  [/\bEclipse Public.{0,30}2\.0/i, 'EPL-2.0'],
  [/\bEclipse Public.{0,30}1\.0/i, 'EPL-1.0'],
  [/\bApache\b.{0,40}\b2\b|^Apache Software License$/i, 'Apache-2.0'],
  [/^(?:The )?MIT Licen[sc]e|Permission is hereby granted, free of charge/i, 'MIT'],
  [/^ISC License/i, 'ISC'],
  [/^(?:New |3-Clause )?BSD(?: 3-Clause)?(?: License)?$|Redistribution and use in source and binary forms/i, 'BSD'],
];

export function licenseTitled(title: string): string | undefined {
  const opening = title.slice(0, 2000).replace(/\s+/g, ' ').trim().slice(0, 500);
  // A licence's text may go on to mention others, so the first one that it names counts.
  const named = TITLES.map(([pattern, id]) => ({ id, at: opening.search(pattern) })).filter(({ at }) => at >= 0);
  return named.sort((a, b) => a.at - b.at)[0]?.id;
}
