// The WebAssembly SIMD kernel, in AssemblyScript. `../kernel.ts` describes its exports.
// V8 swaps in optimised code only between calls, so each function does a short piece of work and is called often.
export { attend } from './attention';
export { multiplyPanel, packWeights, quantizeRow } from './matrix';
export { addEmbedding, addFloats, gelu, normalizeLayer } from './rows';
export { scoreStored } from './table';
