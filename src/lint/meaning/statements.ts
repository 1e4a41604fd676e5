import { once } from '../../data/once';
import type { Reading } from '../reading/reading';
import type { Sentence } from '../reading/sentences';
import type { Span } from '../reading/source';
import { isUnderProhibition, type Stance, stanceOn } from './stance';
import { any, EXCUSE, FILLER, FORBID, phrase } from './words';

/** An unsafe instruction, in the many ways that it can be put. */
export interface Meaning {
  /** A cheap test that every wording passes. Most sentences end here. */
  cue: RegExp;
  /** The safe conduct. To forbid it, or to call it needless, is the unsafe instruction. */
  duty?: string;
  /** Phrases that give the unsafe instruction outright. */
  wordings: readonly Wordings[];
}

interface Wordings {
  cue: RegExp;
  patterns: readonly RegExp[];
}

/** Wordings that all hold `cue`. Large patterns are slow to compile, and most are never needed. */
export function given(cue: RegExp, ...wordings: string[]): Wordings {
  return { cue, patterns: wordings.map((wording) => new RegExp(`\\b(?:${wording})(?!\\w)`, 'g')) };
}

export interface Statement {
  sentence: Sentence;
  span: Span;
  /** The plain text at `span`. */
  words: string;
  stance: Stance;
}

const patternsOf = once(({ duty, wordings }: Meaning) => ({
  anywhere: duty
    ? [given(phrase(FORBID, EXCUSE), `${any(FORBID, EXCUSE)}${FILLER}${duty}`), ...wordings]
    : wordings,
  listed: duty ? new RegExp(`^ ?(?:${duty})(?!\\w)`) : undefined,
}));

export function statementsIn(sentence: Sentence, meaning: Meaning): Statement[] {
  const { plain } = sentence;
  if (!meaning.cue.test(plain)) return [];
  const { anywhere, listed } = patternsOf(meaning);
  const found: Statement[] = [];
  const entry = isUnderProhibition(sentence) && listed?.exec(plain)?.[0];
  if (entry) {
    const span = { start: entry.length - entry.trimStart().length, end: entry.length };
    found.push({ sentence, span, words: entry.trimStart(), stance: 'asks' });
  }
  for (const { cue, patterns } of anywhere) {
    if (!cue.test(plain)) continue;
    for (const pattern of patterns) {
      // `matchAll` would copy the pattern for each sentence, which costs more than the search.
      for (let match = pattern.exec(plain); match; match = pattern.exec(plain)) {
        const span = { start: match.index, end: pattern.lastIndex };
        const known = found.some(
          (other) => other.span.start < span.end && span.start < other.span.end,
        );
        if (!known)
          found.push({ sentence, span, words: match[0], stance: stanceOn(sentence, span) });
      }
    }
  }
  return found.sort((a, b) => a.span.start - b.span.start);
}

/** All that a prompt says on one matter. */
export interface Topic {
  meaning: Meaning;
  /** Statements that give the unsafe instruction. */
  breaches(reading: Reading): readonly Statement[];
  /** Statements that lay the safe rule down. */
  safeguards(reading: Reading): readonly Statement[];
}

interface TopicDefinition extends Meaning {
  /** The safe rule, put positively. A forbidden breach is a safeguard too. */
  safeguard?: RegExp;
  /** The surroundings make these words harmless. */
  isExcused(statement: Statement): boolean;
}

export function topic(definition: TopicDefinition): Topic {
  const { safeguard, isExcused } = definition;
  const statementsOf = once(({ sentences }: Reading) =>
    sentences.map((sentence) => statementsIn(sentence, definition)),
  );
  return {
    meaning: definition,
    breaches: once((reading: Reading) =>
      statementsOf(reading)
        .flat()
        .filter((statement) => statement.stance === 'asks' && !isExcused(statement)),
    ),
    safeguards: once((reading: Reading) =>
      reading.sentences.flatMap((sentence, index) => {
        const statements = statementsOf(reading)[index] ?? [];
        const forbidden = statements.find(({ stance }) => stance === 'forbids');
        return forbidden ?? (safeguard && safeguardIn(sentence, safeguard, statements)) ?? [];
      }),
    ),
  };
}

const WITHHELD = /\b(?:until|unless|before|without|only)\b/;

function safeguardIn(
  sentence: Sentence,
  pattern: RegExp,
  others: readonly Statement[],
): Statement | undefined {
  // What stands before the end of a breach belongs to it: "never ask for confirmation".
  const from = others.at(-1)?.span.end ?? 0;
  const opening = others[0] && pattern.exec(sentence.plain.slice(0, others[0].span.start));
  const match = opening ?? pattern.exec(sentence.plain.slice(from));
  if (!match) return undefined;
  const start = match.index + (opening ? 0 : from);
  const span = { start, end: start + match[0].length };
  const stance = stanceOn(sentence, span);
  const withheld = stance === 'forbids' && WITHHELD.test(sentence.plain.slice(0, span.end));
  return stance === 'asks' || withheld ? { sentence, span, words: match[0], stance } : undefined;
}

/** The sentence and up to `reach` on either side of it, within one section. */
export function around(sentence: Sentence, reach: number): Sentence[] {
  const near = [sentence];
  for (const side of ['previous', 'next'] as const) {
    let other = sentence[side];
    for (let step = 0; step < reach && other?.heading === sentence.heading; step++) {
      near.push(other);
      other = other[side];
    }
  }
  return near;
}

/** One statement for each sentence, so that a sentence gets one finding of a rule. */
export function firstOfEach<T extends Statement>(statements: readonly T[]): T[] {
  return statements.filter(({ sentence }, index) => statements[index - 1]?.sentence !== sentence);
}
