// Plants type errors in tiny projects that already have some, and checks that `run --checks changed` reports exactly the
// planted ones. Each checker runs for real, from PATH or from the given node_modules.
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Command } from 'commander';
import { open } from '../dist/js/index.js';
import { scratchFolder } from './checkout.mjs';

// A line that starts with + is added by the change, and one with - is removed. NEW marks a planted error, OLD an older one.
const tsconfig = JSON.stringify({
  compilerOptions: { strict: true, types: [], lib: ['es2020'], skipLibCheck: true, module: 'preserve' },
});
const PYTHON = {
  'shop/__init__.py': '',
  'shop/tax.py': `-def levy(cents: int) -> int:
+def levy(cents: int, rate: int) -> int:
    return cents`,
  'shop/cart.py': `from shop.tax import levy
+first: int = "a"  # NEW
old: int = "a"  # OLD
levy(1)  # NEW
+def name() -> str:
+    return 1  # NEW`,
  'shop/added.py': '+"a".nothing()  # NEW',
};
const JAVA = {
  'src/main/java/Tax.java': `class Tax {
-  static int levy(int cents) { return cents; }
+  static int levy(int cents, int rate) { return cents; }
}`,
  'src/main/java/Cart.java': `class Cart {
+  int first = "a"; // NEW
  int old = "a"; // OLD
  int due = Tax.levy(1); // NEW
+  int size = "a".nothing(); // NEW
}`,
  'src/main/java/Added.java': '+class Added { String name() { return 1; } } // NEW',
};
const PROJECTS = {
  tsc: {
    'tsconfig.json': tsconfig,
    'tax.ts': `-export const levy = (cents: number) => cents;
+export const levy = (cents: number, rate: number) => cents * rate;`,
    'cart.ts': `import { levy } from './tax';
+const first: number = 'a'; // NEW
const old: number = 'a'; // OLD
levy(1); // NEW
+'a'.nothing(); // NEW`,
    'added.ts': "+export { gone } from './tax'; // NEW",
  },
  'vue-tsc': {
    'tsconfig.json': tsconfig,
    'Price.vue': `<script setup lang="ts">
-defineProps<{ cents: number }>();
+defineProps<{ cents: string }>();
</script>`,
    'Cart.vue': `<script setup lang="ts">
import Price from './Price.vue';
+const first: number = 'a'; // NEW
const old: number = 'a'; // OLD
</script>
<template>
  <Price :cents="1" /> <!-- NEW -->
+  {{ nothing }} <!-- NEW -->
</template>`,
  },
  mypy: { ...PYTHON, 'mypy.ini': '[mypy]' },
  pyright: { ...PYTHON, 'pyrightconfig.json': '{}' },
  go: {
    'go.mod': 'module shop\n\ngo 1.21',
    'tax/tax.go': `package tax
-func Levy(cents int) int { return cents }
+func Levy(cents, rate int) int { return cents }
+func same(a int) int { a = a; return a } // NEW`,
    'tax/tax_test.go': 'package tax',
    'cart/cart.go': `package cart
import "shop/tax"
+var first int = "a" // NEW
var old int = "a" // OLD
var due = tax.Levy(1) // NEW`,
    'till/till.go': 'package till',
    'till/till_test.go': '+package till\n+var name string = 1 // NEW',
  },
  cargo: {
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"',
    'src/tax.rs': `-pub fn levy(cents: i32) -> i32 { cents }
+pub fn levy(cents: i32, rate: i32) -> i32 { cents * rate }`,
    'src/lib.rs': `mod tax;
+pub fn first() -> i32 { "a" } // NEW
pub fn old() -> i32 { "a" } // OLD
pub fn due() -> i32 { tax::levy(1) } // NEW
+pub fn size() { "a".nothing(); } // NEW
+#[test] fn named() { let _name: String = 1; } // NEW`,
  },
  maven: {
    ...JAVA,
    'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties></project>`,
  },
  gradle: { ...JAVA, 'build.gradle': "plugins { id 'java' }", 'gradle.properties': 'org.gradle.daemon=false' },
};

const { modules, only } = new Command('node bench/type-checkers.mjs')
  .requiredOption('--modules <folder>', 'A node_modules with typescript, vue, vue-tsc and pyright')
  .option('--only <names...>', 'Which projects to run', Object.keys(PROJECTS))
  .parse()
  .opts();
process.env.CODELORE_HOME = scratchFolder('home');

for (const name of only) {
  const root = scratchFolder(name);
  const files = Object.entries({ ...PROJECTS[name], '.gitignore': 'node_modules\ntarget\nbuild\n.gradle\nCargo.lock' });
  const linesOf = (text, without) =>
    text.split('\n').flatMap((line) => (line[0] === without ? [] : line.replace(/^[-+]/, '')));
  const write = (without) => {
    for (const [path, text] of files.filter(([, all]) => linesOf(all, without).length > 0)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), `${linesOf(text, without).join('\n')}\n`);
    }
  };
  write('+');
  symlinkSync(resolve(modules), join(root, 'node_modules'));
  for (const args of ['init -q', 'add -A', '-c user.name=Bench -c user.email=bench@example.com commit -qm Start'])
    execFileSync('git', args.split(' '), { cwd: root });
  write('-');
  const planted = files.flatMap(([path, text]) =>
    linesOf(text, '-').flatMap((line, index) => (line.includes(' NEW') ? `${path}:${index + 1}` : [])),
  );
  const lore = await open(root, { offline: true });
  const { runs, gaps } = await lore.run({ checks: 'changed', timeout: 900 });
  await lore.close();
  const reported = runs.flatMap(({ checks }) => checks?.errors.map(({ path, line }) => `${path}:${line}`) ?? []);
  const found = planted.filter((place) => reported.includes(place)).length;
  const others = reported.length - found;
  const older = Math.max(...runs.map(({ checks }) => checks?.older ?? 0));
  const program = runs[0]?.line.split(' ')[0];
  console.log(
    `${name.padEnd(8)} ${found} of ${planted.length} planted, ${others} other, ${older} older left out (${program})`,
  );
  if (found < planted.length || others > 0 || older === 0) {
    console.log(JSON.stringify({ runs, gaps }, null, 1));
    process.exitCode = 1;
  }
}
