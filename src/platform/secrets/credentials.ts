// Credentials that their shape alone gives away. Every repeat is bounded or anchored, so a scan is linear.

export type Range = readonly [start: number, end: number];

export const SHAPES: Record<string, string> = {
  aws: '(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}',
  github: 'gh[pousr]_[A-Za-z0-9]{30,255}|github_pat_\\w{30,255}',
  gitlab: 'gl(?:pat|dt|rt|ptt|cbt)-[\\w-]{20,255}',
  slack: 'xox[abeoprs]-[A-Za-z0-9-]{10,255}|xapp-\\d-[A-Za-z0-9-]{10,255}',
  stripe: '[sr]k_(?:live|test)_[A-Za-z0-9]{16,255}|whsec_[A-Za-z0-9]{24,255}',
  openaiOrAnthropic: 'sk-(?=[\\w-]{0,60}[A-Z\\d])[\\w-]{24,255}',
  google: 'AIza[\\w-]{35}|GOCSPX-[\\w-]{28}|ya29\\.[\\w-]{30,2000}',
  npm: 'npm_[A-Za-z0-9]{36}',
  pypi: 'pypi-AgE[\\w-]{50,1000}',
  huggingFace: 'hf_[A-Za-z0-9]{34,40}',
  sendgrid: 'SG\\.[\\w-]{22}\\.[\\w-]{43}',
  shopify: 'shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}',
  digitalOcean: 'do[opr]_v1_[a-f0-9]{64}',
  docker: 'dckr_pat_[\\w-]{20,255}',
  vault: 'hv[sb]\\.[\\w-]{24,255}',
  groq: 'gsk_[A-Za-z0-9]{40,255}',
  linear: 'lin_api_[A-Za-z0-9]{32,255}',
  age: 'AGE-SECRET-KEY-1[A-Z0-9]{58}',
  codelore: 'codelore_[a-f0-9]{48}',
  jwt: 'eyJ[\\w-]{8,2000}\\.eyJ[\\w-]{8,8000}\\.[\\w-]{8,2000}',
};

const TOKEN = new RegExp(`\\b(?:${Object.values(SHAPES).join('|')})`, 'g');

/** In each of these the first group is the secret, and the rest says so. */
const IN_CONTEXT = [
  /:\/\/[^\s:/@'"`]{0,100}:(?![$<{%*])([^\s/'"`]{3,200})@[\w[$]/dg,
  /hooks\.slack\.com\/services\/([\w/]{20,200})/dg,
  /discord(?:app)?\.com\/api\/webhooks\/\d{1,30}\/([\w-]{20,200})/dg,
  /\b(?:Bearer|Basic) (?=[A-Za-z+/._~-]{0,200}[\d=])([\w+/.~-]{20,4000}={0,2})/dg,
];

const KEY_HEADER = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:\s{1,80}[\w-]{1,30}: [^\n]{0,100}){0,4}/g;
/** One line of a key's body, after whatever quotes, escapes and comment marks join the lines in source code. */
const KEY_LINE = /(?:\\[rn]|\/\/ |[\s"'`,#*>\\]|\+(?=\s)){0,200}([A-Za-z0-9+/=]+)/dy;

function* privateKeyLines(text: string): Generator<Range> {
  for (const header of text.matchAll(KEY_HEADER)) {
    KEY_LINE.lastIndex = header.index + header[0].length;
    let line = KEY_LINE.exec(text)?.indices?.[1];
    // Code that only mentions the header is followed by a short word, not by base64.
    if (!line || line[1] - line[0] < 20) continue;
    for (; line; line = KEY_LINE.exec(text)?.indices?.[1]) yield line;
  }
}

export function* findCredentials(text: string): Generator<Range> {
  for (const match of text.matchAll(TOKEN)) yield [match.index, match.index + match[0].length];
  for (const pattern of IN_CONTEXT) {
    for (const match of text.matchAll(pattern)) if (match.indices?.[1]) yield match.indices[1];
  }
  yield* privateKeyLines(text);
}
