// The vector table against plain arithmetic.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toUnitLength } from '../../../src/platform/models/unit-length.ts';
import { quantize, VectorTable } from '../../../src/platform/models/vector-table.ts';
import { dot } from './fixtures.ts';

function vectors(dimensions: number): fc.Arbitrary<Float32Array[]> {
  const values = fc.array(fc.integer({ min: -1000, max: 1000 }), { minLength: dimensions, maxLength: dimensions });
  const vector = values.map((list) => toUnitLength(Float32Array.from(list)));
  return fc.array(vector, { minLength: 1, maxLength: 6 });
}

function tableOf(rows: Float32Array[]): VectorTable {
  const table = new VectorTable();
  for (const row of rows) table.add(quantize(row));
  return table;
}

test('similarities match floats, at any length', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 100 }).chain(vectors), ([query = new Float32Array(), ...rest]) => {
      const rows = [query, ...rest];
      const table = tableOf(rows);
      expect([...table.similarities(query)]).toEqual(rows.map((row) => expect.closeTo(dot(row, query), 1.5)));
    }),
  );
});

test('rows keep their numbers and values while the table grows', () => {
  const table = new VectorTable();
  const axis = (column: number): Float32Array => new Float32Array(384).fill(1, column, column + 1);
  const numbers = Array.from({ length: 3000 }, (_, row) => table.add(quantize(axis(row % 384))));
  expect(numbers).toEqual([...numbers.keys()]);
  expect([...table.similarities(axis(5))]).toEqual(numbers.map((row) => expect.closeTo(row % 384 === 5 ? 1 : 0, 4)));
});

test('the largest sums do not overflow', () => {
  const flat = new Float32Array(8192).fill(-3);
  expect(tableOf([flat]).similarities(flat)[0]).toBeCloseTo(1, 2);
});

test('nothing and zeros score nothing', () => {
  expect(new VectorTable().similarities(Float32Array.of(1))).toHaveLength(0);
  const table = tableOf([Float32Array.of(0, 0), Float32Array.of(1, 0)]);
  expect([...table.similarities(Float32Array.of(1, 0))]).toEqual([0, expect.closeTo(1, 4)]);
  expect([...table.similarities(Float32Array.of(0, 0))]).toEqual([0, 0]);
});

test('other dimensions are refused', () => {
  const table = tableOf([Float32Array.of(1, 0)]);
  expect(() => table.add(quantize(Float32Array.of(1, 0, 0)))).toThrow('3 dimensions where the index has 2');
  expect(() => table.similarities(Float32Array.of(1))).toThrow('1 dimensions where the index has 2');
});
