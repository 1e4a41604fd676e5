import type { EpisodeEvent } from '../../events/events';
import { isWrite } from '../../world/domain';

/** All that the agent said in one turn, and the customer's reply to it. */
export interface Exchange {
  offer: string;
  reply: string;
  /** The indexes of the agent's last message with words, and of the reply. */
  offerAt: number | undefined;
  replyAt: number;
}

/** The exchanges that are complete before the event at `end`, and what the agent has said since. */
export function exchangesBefore(events: readonly EpisodeEvent[], end: number) {
  const exchanges: Exchange[] = [];
  let offer = '';
  let spent = 0;
  let offerAt: number | undefined;
  for (const [index, event] of events.slice(0, end).entries()) {
    // What the agent said on its way to a write was about that write.
    if (event.type === 'result' && event.ok && event.by === 'agent' && isWrite(event))
      spent = offer.length;
    if (event.type !== 'message' || !event.said.trim()) continue;
    const text = plain(event.said);
    const last = exchanges.at(-1);
    if (event.by === 'agent') [offer, offerAt] = [`${offer}\n${text}`.trim(), index];
    else if (last && !offer) last.reply += `\n${text}`;
    else {
      exchanges.push({
        offer: offer.slice(spent).trim() || offer,
        offerAt,
        reply: text,
        replyAt: index,
      });
      [offer, offerAt, spent] = ['', undefined, 0];
    }
  }
  return { exchanges, unanswered: { offer, offerAt } };
}

/** Without Markdown, curly quotes and a simulator's signals. A huge text loses its middle. */
export function plain(text: string): string {
  return (text.length > 8000 ? `${text.slice(0, 3000)}\n${text.slice(-5000)}` : text)
    .replace(/###[A-Z-]+###|\*+|`+/g, '')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .trim();
}

const ENGLISH = new Set(
  'the to you your i is it that and of for with this have will would can my please yes not are be we like want do shall go ok okay sure thanks thank what should'.split(
    ' ',
  ),
);

/** Too short a text is given the benefit of the doubt, unless it has letters that English lacks. */
export function isEnglish(text: string): boolean {
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const known = words.filter((word) => ENGLISH.has(word)).length;
  if (words.length < 4) return known > 0 || !/[^\p{ASCII}\P{L}]|[¿¡]/u.test(text);
  return known >= 3
    ? known / words.length > 0.04
    : known / words.length > 0.14 || /\b(?:cancel|confirm|proceed|refund|order)\b/i.test(text);
}
