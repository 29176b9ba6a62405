// `rename` of local variables and parameters.
import { it } from 'vitest';
import { expectRefactoring, expectRefusals, rename } from './refactoring.ts';

it('follows scopes, shorthands, narrowing and doc comments in TypeScript', () =>
  expectRefactoring(
    {
      'a.tsx': `\uFEFF/** @param «item|entry» what to show, as any item */\r
export function show(«item|entry»: unknown, { «size|size: width» }: { size: number }): «item|entry» is Error {\r
  if («item|entry» instanceof Error) console.log(«item|entry».message, { «item|item: entry» }, «size|width»);\r
  let «key|name»;\r
  for («key|name» in {}) [1].map((item) => item);\r
  const «Tag|Box» = «key|name»;\r
  return !!<«Tag|Box»>item</«Tag|Box»>;\r
}\r
export const other = (item: number) => item;\r
`,
    },
    [rename('a.tsx:3:8', 'entry'), rename('show.size', 'width'), rename('a.tsx:4', 'name'), rename('a.tsx#Tag', 'Box')],
  ));

it('follows a Python parameter to keyword arguments and overrides, and lists calls that may pass it', () =>
  expectRefactoring(
    {
      'shop.py': `class Cart:
    def add(self, «count|amount»=1):
        """:param «count|amount»: the count of items"""
        def more():
            nonlocal «count|amount»
            «count|amount» += 1
        return f"{«count|amount»}", dict(count=«count|amount»)
class Basket(Cart):
    def add(self, «count|amount»=2): return super().add(«count|amount»=«count|amount»)
`,
      'use.py': `from shop import Cart
def run(cart: Cart, unknown, options):
    cart.add(«count|amount»=2)
    unknown.add(count=2)
    cart.add(**options)
`,
    },
    rename('Cart.add.count', 'amount'),
    ['use.py:4', 'use.py:5'],
  ));

it('treats a Go result that the body declares again as one variable, and lists a key that may be it', () =>
  expectRefactoring(
    {
      'go.mod': 'module x\n',
      'a.go': `package x
type T struct{ key int }
type M map[int]int
func f(«key|id» int) («err|failure» error) {
	n, «err|failure» := g(T{key: «key|id»})
	if err := h(n); err != nil { return err }
	_ = M{key: 1}
	return
}
`,
    },
    [rename('a.go:4:18', 'failure'), rename('f.key', 'id')],
    ['a.go:7'],
  ));

it('follows shadowing, shorthands and format strings in Rust', () =>
  expectRefactoring(
    {
      'Cargo.toml': '[package]\nname = "x"\n',
      'src/lib.rs': `struct Disk { size: usize }
fn make(«size|bytes»: usize) -> Disk {
    let «size|bytes» = «size|bytes» + 1;
    println!("size {«size|bytes»:>«size|bytes»$} {}", «size|bytes»);
    size!(«size|bytes»; Disk { size: 1 });
    Disk { «size|size: bytes» }
}
`,
    },
    rename('make.size', 'bytes'),
    ['src/lib.rs:5:25'],
  ));

it("follows Kotlin's named arguments and string templates, and a variable of a Vue template", () =>
  expectRefactoring(
    {
      'a.kt': `fun greet(«name|who»: String) = "$«name|who» and \${«name|who».length}"\nfun main() { greet(«name|who» = "a") }\n`,
      'List.vue':
        '<template>\n  <p v-for="«row|line» in [1]" :key="«row|line»">row {{ «row|line» }}</p>\n</template>\n',
    },
    [rename('greet.name', 'who'), rename('List.vue#row', 'line')],
  ));

it('refuses captures, ambiguous names, and parameters that a framework fills by name', () =>
  expectRefusals(
    {
      'a.ts': 'export function f(a: number, b: number) { { const c = 1; } { const c = fetch(a); } }\n',
      'app.py': 'from web import app\n@app.get("/<id>")\ndef show(id): return id\n',
      'A.java': `class A {
  int total;
  int sum(int part) { return total + part; }
  int show(@PathVariable int id) { return id; }
}
`,
    },
    [
      ['f.a', 'b', /already uses b/],
      ['f.a', 'fetch', /a\.ts:1:72 already uses fetch/],
      ['f.a', 'class', /not a valid name/],
      ['f.c', 'd', /ambiguous.*a\.ts:1:51 \(c\), a\.ts:1:68/],
      ['a.ts:1:72', 'get', /defines nothing/],
      ['app.py#show.id', 'key', /by its name/],
      ['A.sum.part', 'total', /already uses total/],
      ['A.show.id', 'key', /by its name/],
    ],
  ));
