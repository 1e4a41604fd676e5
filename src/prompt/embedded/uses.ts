// What the rest of a file does with a string, which decides what its braces mean.
import { evaluate, followed, type Work, workOn } from './evaluate';
import { glance, importedName, type Program, pathOf } from './program';
import { codeOf, type Expr, keyOf, type Node, Unreadable } from './syntax';

const LANGCHAIN =
  /^(?!.*llama_?index)(?:.*\.)?(?:Chat|SystemMessage)?PromptTemplate(?:\.from_?(?:template|messages))?$/i;
const OTHER_FORMAT = /template_?format\W+(?:mustache|jinja2)/i;

/** The strings that a call fills by the rules of Python's `format`, as LangChain's templates do. */
export function templatesOf(work: Work, call: Node): Node[] {
  const { program } = work;
  const expr = glance(program, call);
  if (expr.kind !== 'call') return [];
  const method = glance(program, expr.callee);
  if (method.kind === 'member' && /^format(?:_map)?$/.test(method.key ?? ''))
    return program.language.syntax === 'python' ? [method.of] : [];
  const name = importedName(program, expr.callee) ?? pathOf(program, expr.callee).join('.');
  if (!LANGCHAIN.test(name) || OTHER_FORMAT.test(codeOf(call, program.source))) return [];
  const entry = (of: Expr, keys: RegExp) =>
    'entries' in of ? of.entries.find(({ key }) => keys.test(key ?? ''))?.value : undefined;
  const given = entry(expr, /^(?:template|messages)$/) ?? expr.args[0];
  if (!given) return [];
  const inner = glance(program, followed(work, given).node);
  if (inner.kind !== 'list') return [entry(inner, /^template$/) ?? given];
  return inner.items.flatMap((item) => {
    const message = glance(program, followed(work, item).node);
    if (message.kind === 'list') return message.items.slice(1);
    return (message.kind === 'object' && entry(message, /^content$/)) || [];
  });
}

/** Whether a value goes into one of those strings. */
export function formattedIn(program: Program): (value: Node, key?: string) => boolean {
  const work = workOn(program);
  for (const node of program.calls) {
    try {
      for (const string of templatesOf(work, node)) {
        work.seen.add(
          pathOf(program, string)
            .join('.')
            .replace(/^(?:self|cls|this)\./, '.'),
        );
        evaluate(work, string);
      }
    } catch (thrown) {
      if (!(thrown instanceof Unreadable)) throw thrown;
      work.depth = 0;
    }
  }
  return (value, key) => work.seen.has(keyOf(value)) || work.seen.has(`.${key}`);
}
