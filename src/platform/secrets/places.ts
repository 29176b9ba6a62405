// Finds secrets by the syntax around them: URLs, headers, command lines, SQL, tables and Kubernetes secrets.
import { strictnessForName } from './names.ts';
import { isSecretValue, type Range, type Secret, STRICTNESS } from './values.ts';

interface Place {
  kind: string;
  /** The first group that matches is the value. */
  pattern: RegExp;
  strictness: number;
  /** Whether a value here is nearly always a real credential. */
  byShape?: boolean;
}

const place = (kind: string, strictness: number, source: string, byShape = false): Place => ({
  kind,
  strictness,
  byShape,
  pattern: new RegExp(source, 'dg'),
});

const QUOTED = String.raw`\\?'([^'\n\\]{1,200})\\?'|\\?"([^"\n\\]{1,200})\\?"`;
const ARGUMENT = String.raw`(?:${QUOTED}|([^\s'"\x60\\;|&)-][^\s'"\x60\\;|)]{0,200}))`;
/** The rest of a command, which may go on after a backslash. */
const COMMAND = String.raw`(?:[^\n|;]|(?<=\\)\n){0,300}?[ \t]`;
const STRING_ARGUMENT = String.raw`\s{0,40}(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w.$]{1,40})\s{0,9},`;

const PLACES: readonly Place[] = [
  // A password with a slash should be escaped, and often is not. A port would start with digits and the slash.
  place(
    'password in a URL',
    STRICTNESS.random,
    String.raw`://\w{1,40}:(?!\d{1,5}/)([\w+=]{0,100}/[\w+/=]{1,100})@\w`,
    true,
  ),
  place(
    'password',
    STRICTNESS.password,
    String.raw`(?:ConvertTo-SecureString (?:-String )?|SET PASSWORD (?:FOR \S{1,80} )?= (?:PASSWORD\()?)(?:${QUOTED})`,
  ),
  place('password', STRICTNESS.word, String.raw`\becho ["']?\w{1,40}:([^\s"']{1,200})["']? ?\| ?(?:sudo )?chpasswd`),
  place('password', STRICTNESS.random, String.raw`(?:[Pp]assword (?:is|\|)) \x60?([^\s\x60|]{9,200}[^\s\x60|.,])`),
  place(
    'signing key',
    STRICTNESS.password,
    String.raw`\bjwt\.(?:sign|verify|encode|decode)\((?:\{[^{}]{0,200}\}|[\w.]{1,40}), ?(?:${QUOTED})`,
  ),
  place(
    'password in a URL',
    STRICTNESS.word,
    String.raw`://[^\s:/'"\x60]{0,100}:(?![$<{%*])([^\s/'"\x60]{3,200})@[\w[$]`,
    true,
  ),
  place('token in a URL', STRICTNESS.random, String.raw`://([\w.~%-]{16,200})(?::[\w-]{0,20})?@\w`, true),
  place(
    'signature in a URL',
    STRICTNESS.longRandom,
    String.raw`[?&](?:sig|[Ss]ignature|X-(?:Amz|Goog)-Signature|code)=([\w+/-]{20,200})`,
  ),
  place(
    'password in a connection string',
    STRICTNESS.word,
    String.raw`@(?:tcp|unix)\((?<=\w:([^\s:'"\x60]{3,200})@\w{3,4}\()`,
    true,
  ),
  place(
    'password in a connection string',
    STRICTNESS.word,
    String.raw`(?:jdbc:oracle:\w{1,9}:|sqlplus )\w{1,40}/([^\s@]{3,200})@`,
  ),
  place(
    'Slack webhook',
    STRICTNESS.random,
    String.raw`hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{20,200})`,
    true,
  ),
  place(
    'Discord webhook',
    STRICTNESS.random,
    String.raw`discord(?:app)?\.com/api/webhooks/\d{1,30}/([\w-]{20,200})`,
    true,
  ),
  place('Teams webhook', STRICTNESS.random, String.raw`/IncomingWebhook/([\w/-]{20,200})`, true),
  place('Telegram token', STRICTNESS.random, String.raw`/bot\d{8,10}:([\w-]{35})`, true),
  place('authorization header', STRICTNESS.random, String.raw`\b(?:Bearer|Basic) ([\w+/.~|-]{16,4000}={0,2})`, true),
  place(
    'authorization header',
    STRICTNESS.password,
    String.raw`(?:[Aa]uthorization|AUTHORIZATION)[\\"'\]:=>, \t]{1,12}(?:value[\\"': ]{1,5})?[A-Za-z-]{3,12} ([\w+/.~:|-]{8,4000}={0,2})(?![\w=(])`,
    true,
  ),
  place(
    'session cookie',
    STRICTNESS.longRandom,
    String.raw`(?:sess(?:ion)?(?:_?id)?|SESS(?:ION)?ID|\bsid)=([\w%.+/-]{20,2000})`,
  ),
  place(
    'password',
    STRICTNESS.word,
    String.raw`\bcurl\b${COMMAND}(?:-[a-zA-Z]{0,3}u ?|--(?:proxy-)?user[ =])\\?["']?[^\s:'"]{0,100}:([^\s'"\x60\\]{1,200})`,
  ),
  place('password', STRICTNESS.word, String.raw`\b(?:mysql\w{0,6}|mariadb[\w-]{0,6}|7za?)\b${COMMAND}-p${ARGUMENT}`),
  place(
    'password',
    STRICTNESS.word,
    String.raw`\b(?:sshpass|(?:docker|podman|az|cf|oc|registry) login|mongo(?:sh|dump|restore)?(?= -))\b${COMMAND}-p ?(?!\d+:)${ARGUMENT}`,
  ),
  place(
    'password',
    STRICTNESS.word,
    String.raw`\b(?:redis-cli\b${COMMAND}-a|(?:sqlcmd|bcp|mosquitto_[ps]ub)\b${COMMAND}-P|ldap(?:search|add|modify)\b${COMMAND}-w) ${ARGUMENT}`,
  ),
  place(
    'password',
    STRICTNESS.password,
    String.raw`(?:-pass(?:in|out)? pass:|-(?:store|key)pass |\bhtpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,80} )${ARGUMENT}`,
  ),
  place(
    'password',
    STRICTNESS.word,
    String.raw`(?:(?:IDENTIFIED|identified) (?:(?:WITH|with) \w{1,40} )?(?:BY|by)(?: PASSWORD)?|(?:WITH|with|ENCRYPTED|encrypted|LOGIN|login) (?:PASSWORD|password))\s{1,40}(?:${QUOTED})`,
  ),
  place('password', STRICTNESS.password, String.raw`IDENTIFIED BY ([\w#$]{5,200})`),
  place('password', STRICTNESS.password, String.raw`(?:requirepass|masterauth)["',]{0,2}[ \t]{1,9}${ARGUMENT}`),
  place(
    'password',
    STRICTNESS.password,
    String.raw`(?:(?:[Bb]asic_?[Aa]uth|NetworkCredential|PasswordAuthentication|PasswordCredentials|\.login|\.auth)\(|auth ?= ?\(|(?:getConnection|new PDO|mysqli(?:_connect)?)\(${STRING_ARGUMENT})${STRING_ARGUMENT}\s{0,40}(?:${QUOTED})`,
  ),
  place('part of a JSON Web Key', STRICTNESS.longRandom, String.raw`"(?:d|p|q|dp|dq|qi|k)": ?"([\w-]{40,2000})"`),
];

/** One pass rules out most files. */
const ANY_PLACE = new RegExp(PLACES.map(({ pattern }) => pattern.source).join('|'));

function* inPlaces(text: string, minimum: number): Generator<Secret> {
  if (!ANY_PLACE.test(text)) return;
  for (const { kind, pattern, strictness, byShape = false } of PLACES) {
    for (const match of text.matchAll(pattern)) {
      const range = match.indices?.slice(1).find(Boolean);
      const value = range ? text.slice(...range) : '';
      if (range && isSecretValue(value, Math.max(strictness, minimum)))
        yield { range, kind, byShape: byShape && isSecretValue(value, STRICTNESS.password) };
    }
  }
}

/** A table whose first line names a column of secrets, such as the file in which AWS hands out a key. */
function* inColumns(text: string): Generator<Secret> {
  const [header, separator] = /^[\w "-]{1,60}([,;\t])[\w ",;\t-]{1,2000}\n/.exec(text) ?? [];
  const names = header?.split(separator ?? '') ?? [];
  const byColumn = names.map((name) => strictnessForName(name) ?? Number.POSITIVE_INFINITY);
  if (!header || !byColumn.some((strictness) => strictness <= STRICTNESS.random)) return;
  const cell = new RegExp(`(?:"((?:[^"\\n]|""){0,4000})"|([^${separator}\\n]*))(${separator}|\\n|$)`, 'dy');
  cell.lastIndex = header.length;
  for (let column = 0; cell.lastIndex < text.length; ) {
    const match = cell.exec(text);
    const range = match?.indices?.[1] ?? match?.indices?.[2];
    if (!range) return;
    const strictness = Math.max(STRICTNESS.password, byColumn[column] ?? Number.POSITIVE_INFINITY);
    if (strictness <= STRICTNESS.random && isSecretValue(text.slice(...range), strictness))
      yield { range, kind: 'value in a column of secrets', byShape: false };
    column = match?.[3] === '\n' ? 0 : column + 1;
  }
}

/** Every value under `data` in a Kubernetes secret is one, whatever its name. */
function* inKubernetesSecrets(text: string): Generator<Secret> {
  if (!text.includes('kind: Secret')) return;
  let offset = 0;
  for (const document of text.split(/^(?=---)/m)) {
    const blocks = /^kind: Secret *$/m.test(document) ? document.matchAll(/^(data|stringData):\n(?: .*\n?)+/gm) : [];
    for (const { 0: block, 1: field, index } of blocks) {
      for (const entry of block.matchAll(/^ +[\w.-]+: +["']?([^\s"']+)["']? *$/dgm)) {
        const [start = 0, end = 0] = entry.indices?.[1] ?? [];
        const range: Range = [offset + index + start, offset + index + end];
        if (isSecretValue(text.slice(...range), field === 'data' ? STRICTNESS.word : STRICTNESS.password))
          yield { range, kind: 'Kubernetes secret', byShape: false };
      }
    }
    offset += document.length;
  }
}

/** `minimum` is the lowest `STRICTNESS` that the kind of file allows. */
export function findPlacedSecrets(text: string, minimum: number): Secret[] {
  return [
    ...inPlaces(text, minimum),
    ...(minimum === STRICTNESS.word ? [...inColumns(text), ...inKubernetesSecrets(text)] : []),
  ];
}
