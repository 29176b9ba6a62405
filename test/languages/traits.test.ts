// Dead-code and test selection read these traits, and `read` shows these lines.
import { expect, test } from 'vitest';
import { outlineOf } from '../../src/engine/indexer/outline.ts';
import { TRAIT } from '../../src/languages/recorder.ts';
import { languageOf } from '../../src/languages/registry.ts';

async function described(path, text) {
  const { definitions, links, flaw } = await outlineOf(languageOf(path), text, text.split('\n'));
  const all = definitions.map(({ name, startLine, endLine }, index) => {
    const traits = Object.keys(TRAIT).filter((trait) => links.declarations[index].traits & TRAIT[trait]);
    return [name, `${startLine}-${endLine}`, ...traits].join(' ');
  });
  return [...all, links.isEntryPoint && 'entry point', flaw].filter(Boolean);
}

test.each([
  [
    'a.kt',
    'import a.B\n\n/** Doc. */\nclass A {\n  @Test\n  fun `adds tax`() {}\n  private val b: Int\n    get() = 1\n}\nprivate fun main() {}\n',
    [
      'A 3-9 exported',
      'adds tax 5-6 exported usedImplicitly test',
      'b 7-8 accessors',
      'main 10-10 usedImplicitly local',
      'entry point',
    ],
  ],
  [
    'a.c',
    '#define A 1\n\n/* Doc. */\nstatic int\nf(void) {\n}\nint g(void);\nint main(void) {}\n',
    ['A 1-1 local', 'f 3-6 local', 'g 7-7 exported prototype', 'main 8-8 exported usedImplicitly', 'entry point'],
  ],
  ['b.c', 'void f(void) {\n#if A\n  if (a) {\n#else\n  if (b) {\n#endif\n  }\n}\n', ['f 1-8 exported']],
  [
    'a.cc',
    '// Doc.\ntemplate <class T>\nclass A {\n  void f() {}\n public:\n  A();\n  ~A() {}\n};\nTEST_F(A, B) {\n}\nTEST_CASE("adds tax") {\n}\n',
    [
      'A 1-8 exported',
      'f 4-4',
      'A 6-6 exported constructor prototype',
      '~A 7-7 exported usedImplicitly',
      'A.B 9-10 usedImplicitly test',
      'adds tax 11-12 test',
    ],
  ],
  [
    'a.cs',
    '/// Doc.\npublic class A {\n  [Fact]\n  public void B() {}\n  A() {}\n  static void Main() {}\n}\n',
    [
      'A 1-7 exported',
      'B 3-4 exported usedImplicitly test',
      'A 5-5 constructor',
      'Main 6-6 static usedImplicitly',
      'entry point',
    ],
  ],
  [
    'a.rb',
    '# Doc.\nclass A\n  # Doc.\n  def test_b\n  end\n  private\n  def c; end\n  def to_s; end\nend\nrun if __FILE__ == $0\n',
    ['A 1-9 exported', 'test_b 3-5 exported test', 'c 7-7', 'to_s 8-8 usedImplicitly', 'entry point'],
  ],
  [
    'a.php',
    '<?php\n/** Doc. */\nclass ATest {\n  #[Test]\n  public function b() {}\n  private static function c() {}\n  function __get($a) {}\n}\n',
    ['ATest 2-8 exported', 'b 4-5 exported usedImplicitly test', 'c 6-6 static', '__get 7-7 exported usedImplicitly'],
  ],
  [
    'a.swift',
    '/// Doc.\n@main\npublic struct A {\n  /// Doc.\n  func testB() {}\n  public init() {}\n  private func c() {}\n}\n',
    ['A 1-8 exported usedImplicitly', 'testB 4-5 test', 'init 6-6 exported constructor', 'c 7-7 local', 'entry point'],
  ],
  [
    'a.scala',
    '/** Doc. */\nobject A extends App {\n  /** Doc. */\n  private def b = 1\n  implicit val c: Int = 1\n}\n',
    ['A 1-6 exported usedImplicitly singleton', 'b 3-4 getter', 'c 5-5 exported usedImplicitly', 'entry point'],
  ],
  [
    'a.groovy',
    '/** Doc. */\nclass A implements B {\n  def "adds tax"() {\n  }\n    A() {}\n}\n',
    ['A 1-6 exported', 'adds tax 3-4 exported test', 'A 5-5 exported constructor'],
  ],
  [
    'a.bats',
    '#!/usr/bin/env bats\n\nsetup() {\n  :\n}\n\n# Doc.\n@test "a" {\n  b\n}\n',
    ['setup 3-5 usedImplicitly', 'a 7-10 test', 'entry point'],
  ],
  [
    'a.sql',
    'DELIMITER //\n-- Doc.\nCREATE PROCEDURE a()\nBEGIN\n  IF b THEN SELECT 1; END IF;\nEND //\nDELIMITER ;\nCREATE VIEW c AS\nSELECT 1;\n',
    ['a 2-6 exported usedImplicitly', 'c 8-9 exported usedImplicitly'],
  ],
  ['a.proto', 'syntax = "proto3";\n// Doc.\nmessage A {\n}\n', ['A 2-4 exported usedImplicitly']],
  ['a.graphql', '"""\nDoc.\n"""\nscalar A\n', ['A 1-4 exported usedImplicitly']],
])('%s', async (path, text, expected) => {
  expect(await described(path, text)).toEqual(expected);
});
