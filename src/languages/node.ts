// A named node of a syntax tree, as a language's rules see it.

const NO_NODES: readonly Node[] = [];

/** The fields use `declare` because millions of nodes are created, and an ordinary field would be set twice. */
export class Node {
  declare readonly type: string;
  /** The name of the parent's field that holds this node, or an empty string. */
  declare readonly fieldName: string;
  declare readonly parent: Node | undefined;
  /** Offsets in UTF-16 units, as in a JavaScript string. */
  declare readonly start: number;
  declare readonly end: number;
  declare readonly startLine: number;
  declare readonly endLine: number;
  /** Named children, without comments. */
  declare children: readonly Node[];
  /** Keywords, and operators that fill a field. Other punctuation is not kept. */
  declare tokens: readonly Node[];
  /** Numbers the nodes of one tree from 0. */
  declare readonly id: number;
  declare private readonly source: string;

  constructor(
    source: string,
    id: number,
    type: string,
    fieldName: string,
    parent: Node | undefined,
    start: number,
    end: number,
    startLine: number,
    endLine: number,
  ) {
    this.source = source;
    this.id = id;
    this.type = type;
    this.fieldName = fieldName;
    this.parent = parent;
    this.start = start;
    this.end = end;
    this.startLine = startLine;
    this.endLine = endLine;
    this.children = NO_NODES;
    this.tokens = NO_NODES;
  }

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  /** Unlike `text`, these two see punctuation and cost the same for any size of node. */
  startsWith(text: string): boolean {
    return this.source.startsWith(text, this.start);
  }

  followedBy(text: string): boolean {
    return this.source
      .slice(this.end, this.end + 40)
      .trimStart()
      .startsWith(text);
  }

  /** The documentation comment that ends just before the node, or an empty string. */
  get docComment(): string {
    const isAfterComment = this.source
      .slice(Math.max(0, this.start - 80), this.start)
      .trimEnd()
      .endsWith('*/');
    const comment = isAfterComment ? this.source.slice(this.source.lastIndexOf('/*', this.start), this.start) : '';
    return comment.startsWith('/**') ? comment : '';
  }

  get first(): Node | undefined {
    return this.children[0];
  }

  get last(): Node | undefined {
    return this.children[this.children.length - 1];
  }

  field(name: string): Node | undefined {
    const { children, tokens } = this;
    for (let index = 0; index < children.length; index++)
      if ((children[index] as Node).fieldName === name) return children[index];
    for (let index = 0; index < tokens.length; index++)
      if ((tokens[index] as Node).fieldName === name) return tokens[index];
    return undefined;
  }

  fields(name: string): Node[] {
    return this.children.filter(({ fieldName }) => fieldName === name);
  }

  /** The first child of one of these types. */
  child(...types: string[]): Node | undefined {
    return this.children.find(({ type }) => types.includes(type));
  }

  all(...types: string[]): Node[] {
    return this.children.filter(({ type }) => types.includes(type));
  }

  /** Finds a keyword among the node's own tokens. */
  token(keyword: string): Node | undefined {
    return this.tokens.find(({ type }) => type === keyword);
  }

  /**
   * Makes nodes for the matches of a global pattern, in text that the grammar does not split. They can be recorded as
   * uses, but not as definitions.
   */
  matches(pattern: RegExp): Node[] {
    const { text } = this;
    let [line, newline] = [this.startLine, text.indexOf('\n')];
    return Array.from(text.matchAll(pattern), ({ 0: found, index }) => {
      for (; newline >= 0 && newline < index; line++) newline = text.indexOf('\n', newline + 1);
      const start = this.start + index;
      return new Node(this.source, this.id, 'match', '', this, start, start + found.length, line, line);
    });
  }

  /** The nearest ancestor of one of these types. */
  within(...types: string[]): Node | undefined {
    let outer = this.parent;
    while (outer && !types.includes(outer.type)) outer = outer.parent;
    return outer;
  }
}
