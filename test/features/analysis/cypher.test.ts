import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseQuery } from '../../../src/features/analysis/cypher/parse.ts';
import { createRepo } from '../../support/repo.ts';

const FILES = {
  'disk.ts': `export class Store { save() {} }
export class Disk extends Store { save() { write(); write(); } }
export function write() { flush(); }
export function flush() { write(); }`,
  'main.ts': `import { Disk, flush as drain } from './disk.js';
export function main() { new Disk().save(); [1].map(idle); }
function stop() { drain(); }
function idle() {}`,
};

const openShop = () => createRepo(FILES, { git: false }).open();

test('answers queries', async () => {
  const lore = await openShop();
  const cases = {
    "MATCH (a)-[:CALLS]->(b {name: 'flush'}) RETURN a ORDER BY a": ['disk.ts#write', 'main.ts#stop'],
    "match (a)-[r:calls]->(b) where a.qualifiedName = 'Disk.save' return b.name, r.line, type(r);": [
      'write | 2 | CALLS',
    ],
    "MATCH ({name: 'main'})-[:CALLS*2..3]->(b) RETURN b.name ORDER BY b.line DESC": ['flush', 'write'],
    "MATCH (b {name: 'flush'})<-[:CALLS*1..3]-(a:Function) RETURN count(*), count(DISTINCT a.path)": ['4 | 2'],
    'MATCH (a)-[:CALLS*1..5]->(a) RETURN a.name ORDER BY a.name': ['flush', 'write'],
    'MATCH (f:Function) WHERE NOT (f)<-[:CALLS|REFERENCES]-() AND NOT f.exported RETURN f.name': ['stop'],
    'MATCH (f:Function) WHERE EXISTS { (f)<-[:REFERENCES]-() } RETURN f.name': ['idle'],
    'MATCH (f:File)-[:CONTAINS]->(s) RETURN f, count(s) AS n ORDER BY n DESC LIMIT 1': ['disk.ts | 4'],
    'MATCH (a:File)-[:IMPORTS]->(b) RETURN *': ['main.ts | disk.ts'],
    'MATCH (a)-[:IMPLEMENTS]->(b) RETURN a.qualifiedName, b.qualifiedName': ['Disk | Store', 'Disk.save | Store.save'],
    "MATCH (a {name: 'stop'})-->(x)<-[:CALLS]-(b) RETURN b.name": ['write'],
    "MATCH (c:Class), (m:Method) WHERE (c)-[:CONTAINS]->(m) AND toLower(c.name) STARTS WITH 'd' RETURN m": [
      'disk.ts#Disk.save',
    ],
    "MATCH (n) WHERE n.name IN ['idle', 'stop'] OR (n:File AND n.lines > 3) RETURN DISTINCT n.kind ORDER BY n.kind SKIP 1":
      ['function'],
    'MATCH (n:File) WHERE NOT n.exported = true RETURN count(n)': ['0'],
    "MATCH (n {name: 'absent'}) RETURN n": [],
  };
  for (const [query, rows] of Object.entries(cases))
    expect(
      (await lore.analyze({ query })).findings.map(({ text }) => text),
      query,
    ).toEqual(rows);
  expect(
    await lore.analyze({ query: 'MATCH (f:Function) RETURN f.name AS name, f.line', path: 'main.ts', limit: 1 }),
  ).toMatchObject({
    columns: ['name', 'f.line'],
    findings: [{ values: ['main', 2] }],
    total: 3,
    next: 'c1',
  });
});

test.each([
  ['MATCH (n)\n  DELETE n', /line 2, column 3: DELETE is refused: the graph is read-only/],
  ['MATCH (a)-[:CALLS*]->(b) RETURN a', /column 18: hops need a rising range/],
  ['MATCH (a)-[*1..11]->(b) RETURN a', /ends at 10 or less/],
  ['MATCH (a:Funtion) RETURN a', /column 10: there is no label Funtion. Did you mean Function\?/],
  ['MATCH (a) RETURN a.nme', /Did you mean name\?/],
  ['MATCH (a) RETURN b', /column 18: no MATCH before this defines b/],
  ['MATCH (a) WITH a RETURN a', /column 11: WITH is not supported/],
  ["MATCH (a) WHERE a.name =~ '.*' RETURN a", /use CONTAINS/],
  ["MATCH (a {name: 'x}) RETURN a", /column 17: this quote is not closed/],
  ['MATCH (a) WHERE count(a) > 1 RETURN a', /whole column/],
  ['MATCH (a) RETURN DISTINCT a.name ORDER BY a.line', /only what RETURN gives/],
  [`MATCH (a) WHERE ${'('.repeat(3000)}`, /nest at most 40 deep/],
])('refuses %.50s', (query, message) => expect(() => parseQuery(query)).toThrow(message));

test('a query without end stops at its limit or when cancelled, and lets other calls through', async () => {
  const lore = await openShop();
  const query = `MATCH ${[...'abcdefghijkl'].map((name) => `(${name})`).join()} RETURN count(*)`;
  await expect(lore.analyze({ query, timeout: 0.05 })).rejects.toThrow(/ran past its limit of 0.05 s/);
  const cancel = new AbortController();
  const running = lore.analyze({ query, timeout: 120 }, { signal: cancel.signal });
  expect((await lore.analyze({ report: 'dead-code' })).total).toBeGreaterThan(0);
  cancel.abort(new Error('Cancelled'));
  await expect(running).rejects.toThrow('Cancelled');
});

const SEEDS = [
  "MATCH ( a : Function { name : 'main' } ) - [ r : CALLS | REFERENCES ] - > ( b ) WHERE NOT ( b ) < - - ( ) OR r . line >= 2 RETURN DISTINCT a , type ( r ) ORDER BY a DESC SKIP 0 LIMIT 3",
  "MATCH ( a ) - [ * 0 .. 2 ] - ( b ) , ( r ) WHERE a . name IN [ 'x' , 1 ] AND b IS NOT NULL RETURN size ( b . path ) , count ( DISTINCT r ) AS n ORDER BY n",
].map((query) => query.split(' '));
const word = fc.oneof(
  fc.constantFrom(...SEEDS.flat()),
  fc.string({ unit: 'binary', maxLength: 3 }),
  fc.constantFrom('', '"', '`', '/*'),
);
const mutated = fc
  .tuple(fc.constantFrom(...SEEDS), fc.array(fc.tuple(fc.nat(60), fc.nat(2), word), { maxLength: 3 }))
  .map(([seed, edits]) => edits.reduce((words, [at, cut, put]) => words.toSpliced(at, cut, put), seed).join(' '));

test('any text is either refused with a position, or runs', async () => {
  const accepted = new Set();
  const check = (query) => {
    try {
      parseQuery(query);
      accepted.add(query);
    } catch (error) {
      expect(error).toMatchObject({
        code: 'invalid-input',
        message: expect.stringMatching(/^Cypher, line \d+, column \d+: /),
      });
    }
  };
  fc.assert(fc.property(fc.oneof(mutated, fc.string({ unit: 'binary' })), check), { seed: 3, numRuns: 4000 });
  expect(accepted.size).toBeGreaterThan(20);
  const lore = await openShop();
  for (const query of [...accepted].slice(0, 40))
    expect((await lore.analyze({ query })).columns, query).not.toEqual([]);
});
