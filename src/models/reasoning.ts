// What of a model's output is speech.
import { child, isList, isObject, type Json } from '../base/data/json';

const SPEECH: readonly (Json | undefined)[] = ['text', 'output_text', 'input_text', 'refusal'];

const LEFT = String.raw`(?:[\p{Ps}<◁‹«＜][|｜]?){1,2}`;
const RIGHT = String.raw`(?:[|｜]?[\p{Pe}>▷›»＞]){1,2}`;
const WORD = String.raw`(?:\w{1,20}:)?(?:think(?:ing)?|thoughts?|reasoning)(?:_process|_content)?`;
const ATTRIBUTES = String.raw`(?:\s+[\w-]+=(?:"[^"<]*"|'[^'<]*'|\w+))*`;
const OPENS = '(?:begin|start)[_▁ ](?:of[_▁ ])?';
const CLOSES = String.raw`/\s?|end[_▁ ](?:of[_▁ ])?`;
const MARK = new RegExp(
  String.raw`${LEFT}\s?(?:(?<closes>${CLOSES})|${OPENS})?${WORD}${ATTRIBUTES}\s?${RIGHT}`,
  'giu',
);

/** The channels of gpt-oss and Gemma, as plain marks. A header that addresses a tool stays, since it is a call. */
const CHANNELS: readonly [RegExp, string][] = [
  [/^\s*analysis(?=\S.*assistant(?:final|commentary))|^analysis(?=[A-Z][a-z ])/s, '<think>'],
  [/assistantfinal|<channel\|>/g, '</think>'],
  [/assistantcommentary(?= to=)/g, '</think>'],
  [/<\|channel>thought/g, '<think>'],
  [/<\|channel\|>\s*analysis\s*<\|message\|>.*?(?:<\|end\|>|(?=<\|(?:start|channel)\|>)|$)/gis, ''],
  [/^(?!.*to=functions).*?<\|channel\|>\s*final\s*(?:<\|constrain\|>\w*)?<\|message\|>/is, ''],
  [
    /<\|start\|>assistant|<\|channel\|>\s*(?:final|commentary)\s*<\|message\|>|<\|(?:end|return)\|>/gi,
    '',
  ],
];

/** A text, or else the text and refusals among a message's parts. */
export function textOf(content: Json | undefined): string {
  if (isList(content)) return content.map(textOf).join('');
  if (!isObject(content)) return typeof content === 'string' ? content : '';
  const isSpeech = SPEECH.includes(content.type ?? 'text') && !content.thought;
  return isSpeech ? textOf(child(content, 'text') ?? child(content, 'refusal')) : '';
}

/**
 * A reply without its model's reasoning. Some chat templates open the block themselves, so all
 * that comes before a lone closing mark is reasoning too, as is a block that is never closed.
 */
export function withoutReasoning(reply: string): string {
  // A streamed reply comes here again with each word, and most hold no mark.
  if (!/think|thought|reasoning|analysis|assistant|<\||\|>/i.test(reply)) return reply.trim();
  const text = CHANNELS.reduce((now, [header, mark]) => now.replace(header, mark), reply);
  const marks = [...text.matchAll(MARK)];
  const lastClosing = marks.findLastIndex(({ groups }) => groups?.closes);
  let speech = '';
  /** Where the speech goes on. Undefined inside a block. */
  let from: number | undefined = 0;
  for (const [at, { 0: mark, index, groups }] of marks.entries()) {
    if (groups?.closes) {
      if (from !== undefined) speech = '';
      from = index + mark.length;
    } else if (from !== undefined && (at < lastClosing || !mayBeAnAside(mark, text, index))) {
      speech += text.slice(from, index);
      from = undefined;
    }
  }
  return (from === undefined ? speech : speech + text.slice(from)).trim();
}

/** People write "(thinking)" and «Thoughts» too, and never close them. Within a sentence, only a plain tag opens a block. */
function mayBeAnAside(mark: string, text: string, index: number): boolean {
  return /^[(（]/.test(mark) || (!/^[<◁]\P{Lu}*$/u.test(mark) && index > text.search(/\S/));
}
