// A gap names whatever makes an answer incomplete.

export interface Gap {
  /** Lower case with dashes, such as `indexing`, `no-model` or `never-synced`. */
  code: string;
  message: string;
}
