// Classifies a licence by its obligations, given its SPDX expression.
import parseExpression from 'spdx-expression-parse';
import { licenseTitled } from '../../ecosystems/licenses.ts';

/** Ordered from least to most restrictive. An unknown licence might be anything, but is not reported as copyleft. */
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

function classOfTerm(term: parseExpression.Info): LicenseClass {
  if ('license' in term) {
    const family = FAMILIES.find(([, pattern]) => pattern.test(term.license))?.[0] ?? 'unknown';
    return family === 'strong-copyleft' && LINKING_EXCEPTION.test(term.exception ?? '') ? 'weak-copyleft' : family;
  }
  // With OR the user chooses a licence. With AND every one applies.
  const ranks = [term.left, term.right].map((side) => CLASSES.indexOf(classOfTerm(side)));
  return CLASSES[term.conjunction === 'or' ? Math.min(...ranks) : Math.max(...ranks)] ?? 'unknown';
}

function classOfExpression(expression: string): LicenseClass | undefined {
  try {
    // Some old manifests write `/` for OR.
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
