// Files that exist to hold credentials. They are never indexed, searched or shown.

const WITHHELD = new RegExp(
  `(?:^|/)(?:${[
    String.raw`\.env(?:[._-][^/]*)?`,
    String.raw`\.envrc`,
    String.raw`\.dev\.vars`,
    String.raw`[^/]+\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate(?:\.backup)?)`,
    'id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][^/.]*)?',
    String.raw`\.(?:netrc|pgpass|pypirc|htpasswd|git-credentials)`,
    '_netrc',
    String.raw`\.?credentials\.json`,
    String.raw`\.aws/credentials`,
    String.raw`\.kube/config`,
    String.raw`\.docker/config\.json`,
  ].join('|')})$`,
  'i',
);

const TEMPLATE = /(?:^|[/._-])(?:example|sample|template|dist)(?:\.env)?$/i;

export function isWithheld(path: string): boolean {
  return WITHHELD.test(path) && !TEMPLATE.test(path);
}
