// Splits SQL of any dialect into words, marks and comments.

export interface Token {
  kind: 'word' | 'quoted' | 'mark' | 'dollars' | 'comment';
  /** A word in lower case, without its quotes. */
  text: string;
  start: number;
  end: number;
  line: number;
  endLine: number;
  opensLine: boolean;
}

const TOKEN =
  /(--.*|^#\s.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S])))|('[^']*'?)|("[^"\n]{0,128}"|`[^`\n]{0,128}`|\[[a-z_][\w $#-]{0,128}\])|(\$\w{0,30}\$)|([\p{L}_@#][\p{L}\p{N}_]*(?:\$\w+)*)|\d+|\S/gimu;

/** Strings are skipped as data. Text between `$$` marks is code. */
export function tokensOf(source: string): Token[] {
  const tokens: Token[] = [];
  let [line, newline, lastLine] = [1, source.indexOf('\n'), 0];
  const lineAt = (offset: number): number => {
    for (; newline >= 0 && newline < offset; line++) newline = source.indexOf('\n', newline + 1);
    return line;
  };
  const pattern = new RegExp(TOKEN);
  for (let match = pattern.exec(source); match; match = pattern.exec(source)) {
    const [found, comment, string, quoted, dollars, word] = match;
    // MySQL writes a quote as \', while elsewhere '\' is a whole string.
    if (string && /(?<!\\)\\'$/.test(string.slice(-3)) && !/^[\s,;)|]/.test(source.charAt(pattern.lastIndex)))
      pattern.lastIndex--;
    if (string) continue;
    const kind = comment ? 'comment' : quoted ? 'quoted' : dollars ? 'dollars' : word ? 'word' : 'mark';
    const [start, end] = [match.index, match.index + found.length];
    const first = lineAt(start);
    tokens.push({
      kind,
      text: (quoted ? found.slice(1, -1) : found).toLowerCase(),
      start,
      end,
      line: first,
      endLine: lineAt(end - 1),
      opensLine: first > lastLine,
    });
    if (!comment) lastLine = line;
  }
  return tokens;
}
