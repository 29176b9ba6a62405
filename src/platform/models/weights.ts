// Names the parts of the quantized MiniLM file, which lies in the kernel's memory and is used where it lies.
import type { Address, Kernel } from './kernel.ts';
import { readOnnx } from './onnx.ts';

export const HIDDEN = 384;
export const INTERMEDIATE = 1536;
const LAYERS = 6;

export interface Dense {
  depth: number;
  columns: number;
  panels: Address;
  scales: Address;
  biases: Address;
}

export interface Norm {
  weights: Address;
  biases: Address;
}

export interface Lookup {
  rows: Address;
  scale: Address;
}

export interface Layer {
  query: Dense;
  key: Dense;
  value: Dense;
  attentionOutput: Dense;
  attentionNorm: Norm;
  intermediate: Dense;
  output: Dense;
  outputNorm: Norm;
}

export interface Weights {
  words: Lookup;
  positions: Lookup;
  tokenTypes: Lookup;
  embeddingNorm: Norm;
  layers: Layer[];
}

/** Reorders the matrices of `file` in place, by way of `spare`, which has room for the largest of them. */
export function prepareWeights(kernel: Kernel, file: Uint8Array, spare: Address): Weights {
  const { tensors, inputs } = readOnnx(file);
  const memory = new Uint8Array(kernel.memory.buffer);

  const address = (name: string): Address => {
    const tensor = tensors.get(name);
    if (!tensor) throw new Error(`it has no tensor ${name}`);
    return tensor.byteOffset;
  };
  const lookup = (name: string): Lookup => ({
    rows: address(`embeddings.${name}_embeddings.weight_quantized`),
    scale: address(`embeddings.${name}_embeddings.weight_scale`),
  });
  const norm = (name: string): Norm => ({
    weights: address(`${name}.LayerNorm.weight`),
    biases: address(`${name}.LayerNorm.bias`),
  });
  const dense = (layer: number, name: string, depth: number, columns: number): Dense => {
    // The export numbered the matrices; only the node that multiplies by one tells which it is.
    const node = `/encoder/layer.${layer}/${name.replaceAll('.', '/')}/MatMul_quant`;
    const matrix = inputs.get(node)?.[1] ?? node;
    const panels = address(matrix);
    kernel.packWeights(spare, panels, depth, columns);
    memory.copyWithin(panels, spare, spare + depth * columns);
    const scales = address(matrix.replace(/_quantized$/, '_scale'));
    return { depth, columns, panels, scales, biases: address(`encoder.layer.${layer}.${name}.bias`) };
  };

  return {
    words: lookup('word'),
    positions: lookup('position'),
    tokenTypes: lookup('token_type'),
    embeddingNorm: norm('embeddings'),
    layers: Array.from({ length: LAYERS }, (_, layer) => ({
      query: dense(layer, 'attention.self.query', HIDDEN, HIDDEN),
      key: dense(layer, 'attention.self.key', HIDDEN, HIDDEN),
      value: dense(layer, 'attention.self.value', HIDDEN, HIDDEN),
      attentionOutput: dense(layer, 'attention.output.dense', HIDDEN, HIDDEN),
      attentionNorm: norm(`encoder.layer.${layer}.attention.output`),
      intermediate: dense(layer, 'intermediate.dense', HIDDEN, INTERMEDIATE),
      output: dense(layer, 'output.dense', INTERMEDIATE, HIDDEN),
      outputNorm: norm(`encoder.layer.${layer}.output`),
    })),
  };
}
