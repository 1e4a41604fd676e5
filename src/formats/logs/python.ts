const WORDS: Readonly<Record<string, string>> = {
  True: 'true',
  False: 'false',
  None: 'null',
  nan: 'null',
  inf: 'null',
  '-inf': 'null',
};
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

const TEXT = String.raw`'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"`;
/** Such as `Decimal('1.5')` and `<Status.OPEN: 'open'>`, which are kept as text. */
const OBJECT = String.raw`[A-Za-z_][\w.]*\((?:[^()]|\([^()]*\))*\)|<[^<>]*>`;
const TOKEN = new RegExp(String.raw`\s*(?:(${TEXT})|(${OBJECT})|([\w.+-]+)|([[\]{}(),:]))`, 'ys');

/** The expression's own stack would overflow on a much longer text. */
const MAX_LENGTH = 1_000_000;

/** Data as Python prints it, spelled as JSON. Whether the result is well formed is for a parser to say. */
export function pythonAsJson(printed: string): string | undefined {
  const text = printed.trim();
  if (text.length > MAX_LENGTH || !/^[[{].*[\]}]$/s.test(text)) return undefined;
  const tokens: string[] = [];
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < text.length; ) {
    const [, quoted, object, word, mark = ''] = TOKEN.exec(text) ?? [];
    if (quoted) tokens.push(JSON.stringify(unquoted(quoted)));
    else if (object) tokens.push(JSON.stringify(object));
    else if (word) tokens.push(Object.hasOwn(WORDS, word) ? `${WORDS[word]}` : word);
    else if (!mark) return undefined;
    else {
      if (mark === ')' && tokens.at(-1) === ',') tokens.pop();
      if (mark === ':' && /^-?\d/.test(tokens.at(-1) ?? '')) tokens.push(`"${tokens.pop()}"`);
      tokens.push(mark === '(' ? '[' : mark === ')' ? ']' : mark);
    }
  }
  return tokens.join(' ');
}

function unquoted(quoted: string): string {
  return quoted
    .slice(1, -1)
    .replace(/\\(?:x([\da-f]{2})|u([\da-f]{4})|U(000[\da-f]{5})|(.))/gs, (_, x, u, wide, other) =>
      other ? (ESCAPES[other] ?? other) : String.fromCodePoint(Number.parseInt(x ?? u ?? wide, 16)),
    );
}
