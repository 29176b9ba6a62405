// A gap names whatever makes an answer incomplete.

export type GapCode =
  'indexing' | 'no-model' | 'no-grammar' | 'syntax-error' | 'skipped' | 'encoding' | 'unread' | 'too-many' | 'no-git';

export interface Gap {
  code: GapCode;
  message: string;
}
