// Finds the tensors in an ONNX file without copying them. Field numbers are those of onnx.proto.
import { PbfReader } from 'pbf';

export interface OnnxGraph {
  /** Each initializer's little-endian values, as a view of the file. */
  tensors: Map<string, Uint8Array>;
  /** The names of each node's inputs, by the node's name. */
  inputs: Map<string, string[]>;
}

interface Tensor {
  name: string;
  data?: Uint8Array;
}

const MODEL = { graph: 7 };
const GRAPH = { node: 1, initializer: 5 };
const NODE = { input: 1, name: 3 };
const TENSOR = { floatData: 4, name: 8, rawData: 9 };

function readNode(field: number, node: { name: string; inputs: string[] }, reader: PbfReader): void {
  if (field === NODE.input) node.inputs.push(reader.readString());
  else if (field === NODE.name) node.name = reader.readString();
}

function readTensor(field: number, tensor: Tensor, reader: PbfReader): void {
  if (field === TENSOR.name) tensor.name = reader.readString();
  // Packed floats have the same bytes as raw ones.
  else if (field === TENSOR.rawData || field === TENSOR.floatData) tensor.data = reader.readBytes();
}

function readGraph(field: number, graph: OnnxGraph, reader: PbfReader): void {
  if (field === GRAPH.node) {
    const { name, inputs } = reader.readMessage(readNode, { name: '', inputs: [] });
    graph.inputs.set(name, inputs);
  } else if (field === GRAPH.initializer) {
    const { name, data } = reader.readMessage<Tensor>(readTensor, { name: '' });
    if (data) graph.tensors.set(name, data);
  }
}

export function readOnnx(file: Uint8Array): OnnxGraph {
  const readModel = (field: number, graph: OnnxGraph, reader: PbfReader): void => {
    if (field === MODEL.graph) reader.readMessage(readGraph, graph);
  };
  return new PbfReader(file).readFields(readModel, { tensors: new Map(), inputs: new Map() });
}
