import { Composer, CST, type Document, Lexer, Parser } from 'yaml';

export interface Composed {
  documents: Document.Parsed[];
  /** The offsets at which YAML began a comment or a tag, which a writer may not have meant. */
  comments: number[];
  tags: number[];
}

export function compose(text: string): Composed {
  const parser = new Parser();
  const comments: number[] = [];
  const tags: number[] = [];
  function* tokens() {
    let previous = '';
    for (const lexeme of new Lexer().lex(text)) {
      if (previous !== CST.SCALAR) {
        if (lexeme.startsWith('#')) comments.push(parser.offset);
        if (lexeme.startsWith('!') && !lexeme.startsWith('!!')) tags.push(parser.offset);
      }
      previous = lexeme;
      yield* parser.next(lexeme);
    }
    yield* parser.end();
  }
  // Repeated keys are found later, in linear time and with a better message.
  const documents = [...new Composer({ uniqueKeys: false }).compose(tokens(), true, text.length)];
  return { documents, comments, tags };
}
