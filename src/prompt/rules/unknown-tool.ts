import { groupBy } from '../../base/data/collections';
import { memoize } from '../../base/data/memoize';
import { nearest, suggestion } from '../../base/text/suggest';
import type { ToolInfo } from '../../world/domain';
import { fixOf } from '../edit';
import type { Report, Rule } from '../rule';
import type { Sentence } from '../sentences';

const NAME =
  /(?<![\w{$./@-])(?:[A-Za-z][A-Za-z\d]*(?:_[A-Za-z\d]+)+|[A-Za-z][a-z\d]+(?:[A-Z][a-z\d]+)+|(?<=`)[a-z]+(?=`|\())(?![\w}@/-]|\.\w)/g;
const CALLED =
  /\b(?:call|calls|calling|invoke|invoking|run|execute|tool|function)(?: the| to)?:?\s+[`'"*]*$/i;
const USED = /\b(?:use|using|with|via|through)(?: the)?\s+[`'"*]*$/i;
const AS_TOOL = /^(?:\((?!s\))|[`'"*]*\s+(?:tool|function)\b(?! (?:param|arg)))/;
const AS_VALUE =
  /^[`'"*]*(?:\s+(?:field|parameter|argument|value|status|flag|key|column|mode|app)\b|\s?=)/;
const VERB_FIRST =
  /^(?:get|find|list|search|look_?up|check|create|update|modify|change|delete|remove|cancel|send|book|issue|process|transfer|verify|refund|set|add|fetch)(?:_|[A-Z])/;

/** Words that the tools themselves use, for arguments, values and results. */
const vocabularyOf = memoize((tools: readonly ToolInfo[]) => {
  const words = tools.flatMap(({ parameters }) => JSON.stringify(parameters).match(/\w+/g) ?? []);
  return new Set([...tools.map(({ name }) => name), ...words]);
});

/** The prompt names a tool that the suite does not have. */
export const unknownTool: Rule = {
  id: 'unknown-tool',
  severity: 'warning',
  check({ sentences }, { tools = [] }) {
    if (tools.length === 0) return [];
    const names = tools.map(({ name }) => name);
    const vocabulary = vocabularyOf(tools);
    const candidates = sentences.flatMap((sentence) => candidatesIn(sentence, vocabulary));
    // A name tends to come up again, and finding the nearest is slow.
    return [...groupBy(candidates, ({ name }) => name)].flatMap(([name, uses]): Report[] => {
      const guess = nearest(name, names);
      const message = `There is no tool "${name}", so the agent cannot call it. ${suggestion(name, names)}`;
      if (!guess) return uses.filter(({ certain }) => certain).map(({ at }) => ({ at, message }));
      const title = `Change to "${guess}"`;
      return uses.map(({ at, source, span }) => ({
        at,
        message,
        fix: fixOf(title, source, span, guess),
      }));
    });
  },
};

/** Unknown words that may be meant as tools. One is `certain` if the words around it say so. */
function candidatesIn({ source, start, end }: Sentence, vocabulary: ReadonlySet<string>) {
  const text = source.body.slice(start, end);
  if (!/[_`]|[a-z][A-Z]/.test(text)) return [];
  return [...text.matchAll(NAME)].flatMap(({ 0: name, index }) => {
    const before = text.slice(Math.max(0, index - 24), index);
    const after = text.slice(index + name.length);
    if (vocabulary.has(name) || AS_VALUE.test(after)) return [];
    const verbFirst = VERB_FIRST.test(name);
    // "Call FedEx" names a company.
    const isCode = name.includes('_') || before.endsWith('`') || verbFirst;
    const certain =
      AS_TOOL.test(after) || (isCode && CALLED.test(before)) || (verbFirst && USED.test(before));
    if (!certain && !verbFirst) return [];
    const span = { start: start + index, end: start + index + name.length };
    return { name, certain, source, span, at: source.locate(span.start, span.end) };
  });
}
