// Names the kind and line of each secret that masking would hide.
import { findAssignedSecrets } from '../../platform/secrets/assignments.ts';
import { findCredentials, type Range, SHAPES } from '../../platform/secrets/credentials.ts';
import type { Dialect } from '../../platform/secrets/dialect.ts';

export interface Spotted {
  line: number;
  kind: string;
  /** Known by its own shape, and not only by the name that it is given. */
  byShape: boolean;
}

const NAMES: Record<string, string> = {
  aws: 'AWS access key',
  github: 'GitHub token',
  gitlab: 'GitLab token',
  stripe: 'Stripe key',
  openaiOrAnthropic: 'OpenAI or Anthropic key',
  google: 'Google key or token',
  npm: 'npm token',
  pypi: 'PyPI token',
  huggingFace: 'Hugging Face token',
  sendgrid: 'SendGrid key',
  age: 'age secret key',
  codelore: 'codelore token',
  jwt: 'JSON Web Token',
};

const TOKENS = Object.entries(SHAPES).map(([name, shape]) => ({
  kind: NAMES[name] ?? `${name.charAt(0).toUpperCase()}${name.slice(1)} token`,
  shape: new RegExp(`^(?:${shape})$`),
}));

const PRIVATE_KEY = 'private key';
/** By the text that leads up to the value. */
const BY_LEAD = [
  [/slack\.com\/services\/$/, 'Slack webhook'],
  [/\/api\/webhooks\/\d+\/$/, 'Discord webhook'],
  [/(?:Bearer|Basic) $/, 'authorization header'],
  [/:\/\/[^\s/]*:$/, 'password in a URL'],
] as const;

function kindAt(text: string, [start, end]: Range): string {
  const lead = text.slice(Math.max(0, start - 120), start);
  const token = TOKENS.find(({ shape }) => shape.test(text.slice(start, end)));
  return token?.kind ?? BY_LEAD.find(([pattern]) => pattern.test(lead))?.[1] ?? PRIVATE_KEY;
}

export function spotSecrets(text: string, dialect: Dialect): Spotted[] {
  const shaped = [...findCredentials(text)].map((range) => ({ range, kind: kindAt(text, range), byShape: true }));
  const assigned = [...findAssignedSecrets(text, dialect)].map((range) => {
    const isPassword = /pass|pwd/i.test(
      text
        .slice(Math.max(0, range[0] - 30), range[0])
        .split('\n')
        .at(-1) ?? '',
    );
    return { range, kind: isPassword ? 'password' : 'value named as a secret', byShape: false };
  });
  const spotted: Spotted[] = [];
  let [line, position, end] = [1, 0, 0];
  for (const { range, kind, byShape } of [...shaped, ...assigned].sort((a, b) => a.range[0] - b.range[0])) {
    const between = text.slice(end, Math.max(end, range[0]));
    for (; position < range[0]; position++) if (text[position] === '\n') line++;
    const last = spotted.at(-1);
    // One secret may be found both ways, and a private key is found line by line.
    const isSame = range[0] < end || (kind === PRIVATE_KEY && last?.kind === kind && !between.includes('BEGIN'));
    if (!isSame) spotted.push({ line, kind, byShape });
    else if (last && byShape && !last.byShape) Object.assign(last, { kind, byShape });
    end = Math.max(end, range[1]);
  }
  return spotted;
}
