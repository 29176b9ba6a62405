// How far a licence binds those who use the code, from its SPDX expression.
import parseExpression from 'spdx-expression-parse';

/** From the least binding to the most. What is unknown might be anything, but is not said to be copyleft. */
export const CLASSES = [
  'permissive',
  'weak-copyleft',
  'unknown',
  'restricted',
  'strong-copyleft',
  'network-copyleft',
] as const;

export type LicenseClass = (typeof CLASSES)[number];

const FAMILIES: readonly (readonly [LicenseClass, RegExp])[] = [
  ['network-copyleft', /^(?:AGPL|SSPL|OSL|EUPL|CPAL|RPL|Parity)-/],
  ['strong-copyleft', /^(?:GPL-|CECILL-[12]|CC-BY-SA-|GFDL-|ODbL-|Sleepycat$|QPL-|CERN-OHL-S)/],
  ['weak-copyleft', /^(?:LGPL|MPL-|EPL-|CDDL-|CPL-|IPL-|APSL-|MS-RL$|CECILL-C$|OFL-|ErlPL-|Artistic-)/],
  ['restricted', /^(?:BUSL-|Elastic-|FSL-|PolyForm-|CC-BY-N[CD]|JSON$|Hippocratic-)/],
  [
    'permissive',
    /^(?:MIT|0BSD$|BSD-[1-4]|Apache-|ISC$|Zlib$|Unlicense$|CC0-|CC-BY-\d|BlueOak-|BSL-1|Python-|PSF-|CNRI-Python$|Unicode-|WTFPL$|X11$|PostgreSQL$|NCSA$|HPND|AFL-|UPL-|W3C|MS-PL$|OpenSSL$|curl$|ZPL-|PHP-|Ruby$|CECILL-B$|CDLA-Permissive|bzip2-)/,
  ],
];
/** These let a program link to the code without taking on its licence. */
const LINKING_EXCEPTION = /^(?:Classpath|GCC|LLVM|Universal-FOSS|Bison|Autoconf|WxWindows)-|linking/i;

/** Titles of licences, as POM files, classifiers and licence texts give them. */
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

function classOfTerm(term: parseExpression.Info): LicenseClass {
  if ('license' in term) {
    const family = FAMILIES.find(([, pattern]) => pattern.test(term.license))?.[0] ?? 'unknown';
    return family === 'strong-copyleft' && LINKING_EXCEPTION.test(term.exception ?? '') ? 'weak-copyleft' : family;
  }
  // Under OR the user chooses; under AND every term binds.
  const ranks = [term.left, term.right].map((side) => CLASSES.indexOf(classOfTerm(side)));
  return CLASSES[term.conjunction === 'or' ? Math.min(...ranks) : Math.max(...ranks)] ?? 'unknown';
}

function classOfExpression(expression: string): LicenseClass | undefined {
  try {
    // Old Cargo manifests write `/` for OR.
    return classOfTerm(parseExpression(expression.replaceAll('/', ' OR ').replace(/\bBSD\b(?!-)/g, 'BSD-3-Clause')));
  } catch {
    return undefined;
  }
}

export function classOf(license: string | undefined): LicenseClass {
  if (!license || license.length > 300) return 'unknown';
  if (/^(?:UNLICENSED|proprietary)$/i.test(license)) return 'restricted';
  return classOfExpression(license) ?? classOfExpression(licenseTitled(license) ?? '') ?? 'unknown';
}
