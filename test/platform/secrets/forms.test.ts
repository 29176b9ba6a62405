// The forms in which people write secrets, and the lines that only look like them.
import { expect, it } from 'vitest';
import { languageOf } from '../../../src/languages/registry.ts';
import { dialectOf } from '../../../src/platform/secrets/dialect.ts';
import { maskSecrets } from '../../../src/platform/secrets/mask.ts';

// Built here, so that no scanner takes this file for a leak.
const PW = ['Zq7m', 'v02L', 'kT4'].join('');
const KEY = ['q7Zk', '2mXw', '9RtB', '4nVc'].join('').repeat(2);
const HEX = ['3f9a', '1c7e', '5b20', 'd846'].join('').repeat(2);
const WEAK = ['tu', 'lips'].join('');
const PEM = ['-----BEGIN', 'PRIVATE', 'KEY-----'].join(' ');
const base64 = (text) => Buffer.from(text).toString('base64');
const dollar = (inner) => ['$', '{', inner, '}'].join('');
const mask = (path, text) => maskSecrets(text, dialectOf(path, languageOf(path).role));

/** By file name. `§` stands for the value. */
const SECRETS = [
  [
    PW,
    {
      'a.yml': [
        'db:\n  pass: §',
        'pw: §',
        'dbpass: §',
        'passwords:\n  - other\n  - §',
        'passwords: [first, §]',
        'password: [§]',
        'password: "[§]"',
        'password: "/§"',
        '- name: DB_PASSWORD\n  # note\n  value: §',
        'db: { user: app, password: §, port: 1 }',
        'password: &db §',
        'password:\n  §',
        `url: ${dollar('DB_PASSWORD:-§')}`,
        `password: ${dollar('DB:§')}`,
        '- ParameterKey: DBPassword\n  ParameterValue: §',
        '- POSTGRES_PASSWORD=§',
        'DBPassword:\n  Type: String\n  Default: §',
        'command: redis-server --requirepass §',
        'password: "$§"',
        'command: ["redis-server", "--requirepass", "§"]',
        'args: ["--password", "§"]',
        'password: "§ x§"',
        'password: §(x',
        'apiVersion: v1\nkind: Secret\ndata:\n  anything: §\n',
        '- value: "§"\n  name: "DB_PASSWORD"',
      ],
      'a.json': [
        '{"name": "DB_PASSWORD", "value": "§"}',
        '{\n "key": "password",\n "type": "secret",\n "value": "§"\n}',
        '{"value": "§", "key": "password"}',
        '{"raw": "{\\"password\\": \\"§\\"}"}',
        '{"passwords": ["a", "§"]}',
        '{"Default": "Server=db;User Id=sa;Password=§;"}',
        '"adminPassword": {\n "value": "§"\n}',
        '{"password": "ü§"}',
      ],
      'a.xml': [
        '<property name="password" value="§"/>',
        '<name>fs.password</name>\n<value>§</value>',
        '<db password="§"/>',
        '<setting name="Password" serializeAs="String">\n<value>§</value>',
        '<password><![CDATA[§]]></password>',
      ],
      'a.tf': [
        'variable "db_password" {\n  type = string\n  default = "§"\n}',
        'variable db_password {\n  validation {\n  }\n  default = "§"\n}',
        'password = "§"',
      ],
      'a.conf': ['requirepass §', 'password §', 'bindpw §', 'Pwd={§};'],
      'a.properties': ['spring.mail.pass=§', 'storePassword=§'],
      'a.py': [
        'SECRET_KEY = "#k2$(x9=a@^p%z)7v!q-&*§"',
        'add_argument("--password", type=str, default="§")',
        'jwt.encode(claims, "§")',
        'p = os.environ.get("DB_PASSWORD", "§")',
        'PASSWORD = os.environ.get("DB", "§")',
        'PASSWORD = (\n  "§"\n)',
        'password = os.environ.get("DB") or "§"',
        'x = config("DB_PASSWORD", default="§")',
        'PASSWORDS = ["§"]',
        'get(url, auth=("app", "§"))',
        'if password == "§":',
        'password: SecretStr = SecretStr("§")',
        'smtp.login("app", "§")',
        'connect("host=db password=§ dbname=shop")',
        'os.environ["DB_PASSWORD"] = "§"',
        'connect(passwd="§")',
      ],
      'a.go': [
        'sql.Open("mysql", "app:§@tcp(db:3306)/shop")',
        'var password = []byte("§")',
        'const Password string = "§"',
      ],
      'a.rb': [
        'ENV.fetch("DB_PASSWORD", "§")',
        'ENV.fetch("DB_PASSWORD") { "§" }',
        'ENV["DB_PASSWORD"] || "§"',
        ':password => "§"',
      ],
      'a.php': ["'password' => env('DB_PASSWORD', '§'),", "define('DB_PASSWORD', '§');", "new PDO($dsn, 'app', '§');"],
      'a.cs': ['public string Password { get; set; } = "§";', 'new NetworkCredential("app", "§")'],
      'a.c': ['char password[] = "§";', 'const char *password = "§";'],
      'a.rs': ['const PASSWORD: &str = "§";', 'env::var("DB_PASSWORD").unwrap_or("§".into())'],
      'a.java': [`@Value("${dollar('db.password:§')}")`],
      'a.ps1': ['ConvertTo-SecureString "§" -AsPlainText'],
      'a.gradle': ['storePassword "§"'],
      'a.sql': ["CREATE USER a IDENTIFIED BY '§';", "ALTER USER a IDENTIFIED WITH caching_sha2_password BY '§';"],
      'a.sh': [
        'curl -u app:§ localhost',
        'curl -s \\\n  --user "app:§" localhost',
        'mysql -u app -p§ shop',
        "mysqldump -p'§' shop",
        'sshpass -p § ssh a',
        'docker login -u a -p §',
        'redis-cli -a §',
        'tool --password §',
        'tool --password=§',
        'export DB_PASSWORD=§',
        'openssl rsa -passin pass:§',
        'keytool -storepass §',
        'sqlcmd -U sa -P §',
        'password=§',
      ],
      Dockerfile: ['ENV DB_PASSWORD §', 'ARG DB_PASSWORD=§'],
      Makefile: ['DB_PASSWORD ?= §'],
      'a.md': ['Password: §', 'redis://:§@cache', '**Password:** `§`'],
      'a.csv': ['User name,Password,Link\nann,§,x\n'],
    },
  ],
  [
    KEY,
    {
      'a.sh': [
        'curl -H "Authorization: token §"',
        "curl -H 'X-Api-Key: §' x",
        'curl -H "PRIVATE-TOKEN: §"',
        'git clone https://§@example.com/a',
        'curl "x?api_key=§&a=1"',
      ],
      'a.ts': [
        "const key = '§';",
        "headers = { Authorization: '§' }",
        "const API_KEYS = { live: '§' };",
        "const salt = Buffer.from('§', 'hex');",
        "h.set('X-Auth-Token', '§')",
      ],
      'a.plist': ['<key>APIKey</key>\n<string>§</string>'],
      'res/values/strings.xml': ['<string name="maps_api_key" translatable="false">§</string>'],
      'AndroidManifest.xml': ['<meta-data\n  android:name="com.maps.API_KEY"\n  android:value="§" />'],
      'a.yml': ['client-key-data: §', 'secrets:\n  stripe: §', 'api_keys:\n- §', 'secret_key_base: §', 'secret: /§+a='],
      'a.json': ['{"auths": {"r": {"auth": "§"}}}', '{"key": "token", "value": "§"}'],
      '.env.example': ['APP_KEY=base64:§='],
      'a.gradle': ['buildConfigField "String", "API_KEY", "\\"§\\""'],
      'locales/en.json': ['{"apiKey": "§"}'],
      'keys.csv': ['Access key ID,Secret access key\nid,§\n'],
    },
  ],
  [HEX, { 'a.txt': ['SK§', 'key-§', 'dapi§', '§-us12', 'https://§@o1.example.com/2'], 'a.py': ['auth_token = "§"'] }],
  [base64(`${PEM}\n${KEY}`), { 'a.txt': ['§'] }],
  [
    WEAK,
    {
      'a.yml': ['password: §', 'password: seven red §', '- name: DB_PASSWORD\n  value: §'],
      'a.sh': ['export DB_PASSWORD=§', 'mysql -p§'],
      'a.py': ['os.getenv("DB_PASSWORD", "§")', 'connect("postgres://app:§@db")'],
      'a.sql': ["CREATE ROLE a WITH PASSWORD '§';"],
    },
  ],
];

const cases = (table) => Object.entries(table).flatMap(([path, forms]) => forms.map((form) => [path, form]));

it('masks each form of a secret, keeps the lines, and finds nothing more to mask', () => {
  const wrong = SECRETS.flatMap(([value, table]) =>
    cases(table).flatMap(([path, form]) => {
      const masked = mask(path, form.replaceAll('§', value));
      const isRight = !masked.includes(value.slice(-6)) && masked.split('\n').length === form.split('\n').length;
      return isRight && mask(path, masked) === masked ? [] : `${path}: ${masked}`;
    }),
  );
  expect(wrong).toEqual([]);
});

const HARMLESS = {
  'labels.ts': [
    '"password": "Passwort"',
    "password: 'Mot de passe'",
    "password: 'パスワード'",
    "password: 'Contraseña'",
    "password: 'auth.password'",
    "type = show ? 'password' : 'text'",
    "RESET_PASSWORD = 'reset-password'",
    "forgotPassword: '/auth/forgot'",
    "password: 'current-password'",
    "const TOKEN_KEY = 'auth_token_v2'",
    "password: '#password'",
    "password: t('login.password')",
    "key: 'user-profile-2'",
    "secret: 'JWT_SECRET'",
    "password: 'is required'",
    'ask("Password: "),n=e.x1,show("a")',
    "getSecret('p8File')",
    `unique_key: '${HEX}'`,
    "password: 'incorrectPassword'",
    "secret: env('S3_SECRET', '')",
    "[('authtoken', '0004_alter_options')]",
    "apiKey: 'your-api-key'",
    'login(user, password=password2)',
    "password = hash(input, 'sha256')",
    "passwordField: 'input2'",
    'const token = tokens[i0];',
    "import { password } from './pw2'",
  ],
  'locales/nl.yml': [
    'password: wachtwoord',
    'api_key: API-toegangssleutel',
    'hint: postgres://gebruiker:wachtwoord@host',
  ],
  'lang/id/auth.php': ["'password' => 'sandi',"],
  'messages_fi.properties': ['password=salasana'],
  'yarn.lock': ['js-tokens: "npm:^4.0.0"'],
  'go.sum': ['example.com/auth v0.23.1/go.mod h1:4DhB'],
  'nginx.conf': ['fastcgi_pass unix:/run/php7.sock;'],
  'config.yml': ['secret: "%env(APP_SECRET)%"'],
  'routes.rb': [
    'get "/forgot_password" => "login#forgot"',
    'post "/login/set_new_password" => "login#set_new_password"',
  ],
  'Request.php': [
    "Route::post('change-password', 'Api\\V1Controller@changePassword');",
    "$this->renameIndex('access_tokens', 'idx_368a4209a76ed395');",
    "'password' => 'bail|required',",
    '$password2 = $form->value("password2");',

    "'password' => 'required|min:8',",
    "'password' => 'hashed',",
    "'password' => env('DB_PASSWORD', ''),",
  ],
  'package.json': [
    '"change-password": "node scripts/change-password.js"',
    '"secret": "openssl rand -hex 32"',
    '"pass": "^1.2.0"',
  ],
  'a.yml': [
    `KEY: ${dollar('API_KEY:?unset')}`,
    `password: ${dollar('DB_PASSWORD')}`,
    'password: $DB_PASSWORD',
    'password: !Ref Password',
    'password: <%= ENV["DB"] %>',
    'existingSecret: shop-db',
    'password:\n  type: string\n  format: password',
    'secret: /run/secrets/db',
    '- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db\n- name: MODE\n  value: fast',
    'secrets:\n  - db_password',
    `public_key: ${KEY}`,
    `key_id: ${HEX}`,
    'id-token: write',
    'private_key: certs/server.pem',
    'run: docker run -p 80:80 mysql',
  ],
  'a.vue': ['<Form :password="form2" v-model:token="token1" />', '<label for="password">wachtwoord</label>'],
  'a.html': ['<input name="password" type="password" value="">', '<a href="/forgot-password">reset2</a>'],
  'a.sh': [
    'mysql -u app -p shop',
    'mysql -p"$DB_PASSWORD"',
    'curl -u "$USER:$TOKEN" x',
    'git clone ssh://git@example.com/a',
  ],
  'a.md': [
    'postgres://user:password@host',
    'Authorization: Bearer YOUR_ACCESS_TOKEN',
    'The password is hashed with argon2.',
  ],
};

it('leaves words, paths, routes, references and translations alone', () => {
  expect(
    cases(HARMLESS).flatMap(([path, text]) => (mask(path, text) === text ? [] : `${path}: ${mask(path, text)}`)),
  ).toEqual([]);
});

it("masks a notebook's cells, outputs and metadata, and leaves its JSON valid", () => {
  const notebook = (password, key) => ({
    cells: [
      {
        source: [
          `password = "${password}"\n`,
          `%env API_TOKEN=${key}\n`,
          'label = "é\\t"\n',
          `pem = """${PEM}\n`,
          `${key}\n`,
          '-----END"""',
        ],
        outputs: [{ text: `a\n{'api_key': '${key}'}\nb` }],
      },
    ],
    metadata: { password },
  });
  const masked = mask('a.ipynb', JSON.stringify(notebook(PW, KEY), null, 1));
  expect(JSON.parse(masked)).toEqual(notebook('[masked]', '[masked]'));
});
