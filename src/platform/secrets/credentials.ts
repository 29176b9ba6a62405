// Finds credentials by their shape alone. Every repeat is bounded or anchored, so a scan is linear.
import { codeUnitsOf } from '../../core/text.ts';
import { looksRandom, type Range, type Secret } from './values.ts';

const SHAPES = Object.entries({
  'AWS access key': '(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}',
  'GitHub token': 'gh[pousr]_[A-Za-z0-9]{30,255}|github_pat_\\w{30,255}',
  'GitLab token': 'gl(?:pat|dt|rt|ptt|cbt|oas|soat|agent)-[\\w-]{20,255}',
  'Slack token': 'xox[abeoprs]-[A-Za-z0-9-]{10,255}|xapp-\\d-[A-Za-z0-9-]{10,255}',
  'Stripe key': '[sr]k_(?:live|test)_[A-Za-z0-9]{16,255}|whsec_[A-Za-z0-9+/]{24,255}',
  'OpenAI or Anthropic key': 'sk-(?=[\\w-]{0,60}[A-Z\\d])(?=[\\w-]{0,80}[A-Za-z\\d]{12})[\\w-]{24,255}',
  'Google key or token': 'AIza[\\w-]{35}|GOCSPX-[\\w-]{28}|ya29\\.[\\w-]{30,2000}|1//0[\\w-]{40,255}',
  'Firebase key': 'AAAA[\\w-]{7}:APA91[\\w-]{100,255}',
  'npm token': 'npm_[A-Za-z0-9]{36}',
  'PyPI token': 'pypi-AgE[\\w-]{50,1000}',
  'RubyGems key': 'rubygems_[a-f0-9]{48}',
  'NuGet key': 'oy2[a-z0-9]{43}\\b',
  'Hugging Face token': 'hf_[A-Za-z0-9]{34,40}',
  'SendGrid key': 'SG\\.[\\w-]{22}\\.[\\w-]{43}',
  'Twilio key': 'SK[a-f0-9]{32}\\b',
  'Mailgun key': 'key-[a-z0-9]{32}\\b|[a-f0-9]{32}-[a-f0-9]{8}-[a-f0-9]{8}\\b',
  'Mailchimp key': '[a-f0-9]{32}-us\\d{1,2}\\b',
  'Brevo key': 'x(?:key|smtp)sib-[a-f0-9]{64}-\\w{16}',
  'Databricks token': 'dapi[a-f0-9]{32}(?:-\\d)?',
  'Shopify token': 'shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}',
  'Square token': 'sq0(?:atp|csp)-[\\w-]{22,60}',
  'DigitalOcean token': 'do[opr]_v1_[a-f0-9]{64}',
  'Docker token': 'dckr_pat_[\\w-]{20,255}',
  'Vault token': 'hv[sb]\\.[\\w-]{24,255}',
  'Terraform token': '[A-Za-z0-9]{14}\\.atlasv1\\.[\\w=-]{60,90}',
  'Azure secret': '[\\w~.]{3}\\dQ~[\\w~.-]{31,34}',
  'Atlassian token': 'ATATT3[\\w=-]{60,255}',
  'Telegram token': '\\d{8,10}:AA[\\w-]{33}',
  'Discord token': '[MNO][\\w-]{23,25}\\.[\\w-]{6}\\.(?=[\\w-]{0,37}\\d)[\\w-]{27,38}',
  'Grafana token': 'glsa_\\w{41}|glc_[A-Za-z0-9+/]{32,400}',
  'Sentry token': 'sntry[su]_[\\w+/=]{40,400}',
  'New Relic key': 'NRAK-[A-Z0-9]{27}',
  'Postman key': 'PMAK-[a-f0-9]{24}-[a-f0-9]{34}',
  'Doppler token': 'dp\\.(?:pt|st|sa|ct)\\.[\\w.-]{40,80}',
  'Pulumi token': 'pul-[a-f0-9]{40}',
  'PlanetScale token': 'pscale_(?:tkn|pw|oauth)_[\\w.=-]{32,64}',
  'Supabase key': 'sbp_[a-f0-9]{40}|sb_secret_[\\w-]{20,80}',
  'Netlify token': 'nfp_[A-Za-z0-9]{36}',
  'Tailscale key': 'tskey-[a-z]{3,10}-[\\w-]{20,100}',
  'Notion token': 'ntn_[A-Za-z0-9]{40,60}',
  'Figma token': 'figd_[\\w-]{40,60}',
  'Linear token': 'lin_api_[A-Za-z0-9]{32,255}',
  'Groq token': 'gsk_[A-Za-z0-9]{40,255}',
  'xAI key': 'xai-[A-Za-z0-9]{40,255}',
  'Perplexity key': 'pplx-[A-Za-z0-9]{40,255}',
  'Replicate token': 'r8_[A-Za-z0-9]{37}',
  'age secret key': 'AGE-SECRET-KEY-1[A-Z0-9]{58}',
  'codelore token': 'codelore_[a-f0-9]{48}',
  'JSON Web Token': 'eyJ[\\w-]{8,2000}\\.eyJ[\\w-]{8,8000}\\.[\\w-]{8,2000}',
});
const TOKEN = new RegExp(`\\b(?:${SHAPES.map(([, shape]) => shape).join('|')})`, 'g');
const SHORTEST_TOKEN = 15;
const IN_TOKEN = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w~.+/=:-]/.test(String.fromCharCode(code))));
const KINDS = SHAPES.map(([kind, shape]) => ({ kind, shape: new RegExp(`^(?:${shape})$`) }));

export const PRIVATE_KEY = 'private key';
const KEY_HEADER =
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:\\[rn]|\s){1,80}[\w-]{1,30}: [^\n\\]{0,100}){0,4}/g;
/** One line of a key's body, after whatever quotes, escapes and comment marks join the lines in source code. */
const KEY_LINE = /(?:\\[rn]|\/\/ |&#1[03];|[\s"'`,.#*>\\]|\+(?=\s)){0,200}([A-Za-z0-9+/=]+)/dy;
/** How keys start in base64 without a header: PKCS #1, PKCS #8 (RSA, EC, Ed25519), OpenSSH, and a whole PEM or JSON file. */
const BARE_KEY =
  /\b(?:MII[\w+/]{3}IBA(?:AK|DAN)|MIGHAgEAMBMG|MHcCAQEEI|MC4CAQAwBQYDK2V|b3BlbnNzaC1rZXktdjE|(LS0tLS1CRUdJTi|ewogICJ0eXBlIjog))[A-Za-z0-9+/]{20,}(?:(?:\\n|\n[ \t]{0,40})[A-Za-z0-9+/]{16,}(?![\w:.( -]))*={0,2}/g;

function* privateKeyLines(text: string): Generator<Range> {
  for (const header of text.matchAll(KEY_HEADER)) {
    KEY_LINE.lastIndex = header.index + header[0].length;
    let line = KEY_LINE.exec(text)?.indices?.[1];
    // Code that only mentions the header is followed by a short word, not by base64.
    if (!line || line[1] - line[0] < 20) continue;
    for (; line; line = KEY_LINE.exec(text)?.indices?.[1]) yield line;
  }
  for (const { 0: key, 1: isWholeFile, index } of text.matchAll(BARE_KEY)) {
    const start = Buffer.from(key.slice(0, 60), 'base64').toString();
    if (!isWholeFile || /PRIVATE KEY|service_account/.test(start)) yield [index, index + key.length];
  }
}

/** The words that are long enough to hold a token. Trying all shapes on these alone is several times faster. */
function longWordsIn(text: string): string[] {
  const words: string[] = [];
  const units = codeUnitsOf(text);
  const { length } = units;
  // Each window is read backwards, so a space near its end skips the rest of it.
  for (let start = 0; start + SHORTEST_TOKEN <= length; ) {
    let at = start + SHORTEST_TOKEN - 1;
    while (at >= start && IN_TOKEN[Math.min(units[at] as number, 127)] === 1) at--;
    if (at < start) {
      at = start + SHORTEST_TOKEN;
      while (at < length && IN_TOKEN[Math.min(units[at] as number, 127)] === 1) at++;
      words.push(text.slice(start, at));
    }
    start = at + 1;
  }
  return words;
}

export function* findCredentials(text: string): Generator<Secret> {
  const hasToken = longWordsIn(text).join(' ').search(TOKEN) >= 0;
  for (const { 0: token, index } of hasToken ? text.matchAll(TOKEN) : []) {
    // Documentation and forms show the shape with a filler, as in `ghp_xxxx`.
    const isFiller = /x{12}|X{12}|[-_]your[-_]/.test(token) && !looksRandom(token.replace(/x{12,}/gi, '').slice(8));
    const kind = KINDS.find(({ shape }) => shape.test(token))?.kind ?? 'token';
    if (!isFiller) yield { range: [index, index + token.length], kind, byShape: true };
  }
  for (const range of privateKeyLines(text)) yield { range, kind: PRIVATE_KEY, byShape: true };
}
