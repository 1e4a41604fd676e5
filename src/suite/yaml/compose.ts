import { Composer, CST, type Document, Lexer, Parser, YAMLParseError } from 'yaml';
import { MAX_DEPTH, TOO_DEEP } from '../../base/data/json';

/** The offsets at which YAML began a comment or a tag, which a writer may not have meant. */
export type Marks = Record<'comments' | 'tags', number[]>;

export function compose(text: string): Marks & { documents: Document.Parsed[] } {
  const parser = new Parser();
  const comments: number[] = [];
  const tags: number[] = [];
  let tooDeepAt: number | undefined;
  function* tokens() {
    let previous = '';
    let stumbled = false;
    for (const lexeme of new Lexer().lex(text)) {
      if (previous !== CST.SCALAR) {
        if (lexeme.startsWith('#')) comments.push(parser.offset);
        if (lexeme.startsWith('!') && !lexeme.startsWith('!!')) tags.push(parser.offset);
      }
      previous = lexeme;
      const { offset } = parser;
      for (const token of parser.next(lexeme)) {
        // Each becomes an exception, which is slow, and the first of a row tells the cause.
        if (!stumbled || token.type !== 'error') yield token;
        stumbled = token.type === 'error';
      }
      // Beside the open collections, the stack holds the document and one scalar.
      if (parser.stack.length > MAX_DEPTH + 2) {
        tooDeepAt = offset;
        break;
      }
    }
    yield* parser.end();
  }
  // Repeated keys are found later, in linear time and with a better message.
  const documents = [...new Composer({ uniqueKeys: false }).compose(tokens(), true, text.length)];
  const last = documents.at(-1);
  if (last && tooDeepAt !== undefined)
    last.errors = [new YAMLParseError([tooDeepAt, tooDeepAt + 1], 'RESOURCE_EXHAUSTION', TOO_DEEP)];
  return { documents, comments, tags };
}
