import { STATUS_CODES } from 'node:http';
import { asText, child, isList, type Json, parseJson, valueAt } from '../../base/data/json';
import { secrets } from '../../base/text/secrets';
import { excerpt } from '../../base/text/wording';
import { isTooDeep } from '../reply-body';

/**
 * An error in OpenAI's own shape. Gemini puts its error in a list, vLLM puts it at the top, FastAPI
 * calls it `detail`, and OpenRouter keeps the words of the provider behind it under `metadata`.
 */
export function errorIn(body: Json) {
  if (isTooDeep(body)) return { message: 'Its JSON is nested too deep to read' };
  const whole = secrets.hide((isList(body) ? body[0] : undefined) ?? body);
  const error = child(whole, 'error') ?? whole;
  const said = child(error, 'message') ?? child(error, 'detail') ?? error;
  const passedOn = valueAt(error, ['metadata', 'raw']);
  return {
    message: passedOn ? `${asText(said)}: ${asText(passedOn)}` : asText(said),
    code: child(error, 'code'),
    type: child(error, 'type'),
    details: child(error, 'details'),
    // What the model wrote, where Groq refuses the model's own call.
    failed_generation: child(error, 'failed_generation'),
  };
}

/** The error that a server has put in a body or an event, although it answered 200. */
export function errorDespite200(body: Json) {
  // A whole message says by its own `finish_reason` whether it is sound.
  if (valueAt(body, ['choices', 0, 'message'])) return undefined;
  const whole = isList(body) ? body[0] : (child(body, 'response') ?? body);
  const isError = child(whole, 'error') || child(whole, 'type') === 'error';
  return whole && isError ? errorIn(whole) : undefined;
}

const MAX_QUOTED = 300;
const MARKUP = /^\s*<[a-z]|<(?:!doctype|\?xml|html|head|body|h1)\b/i;
const HEADING = /<(?:title|h1|message)\b[^<>]{0,200}>([^<]+)</i;
/** A list of names, such as the values that a parameter takes, is part of a sentence. */
const DATA = /(?:\[\s*)?\{\s*(?:["'][^"'\n]{0,80}["']\s*:|\})|^\s*\[\s*[\]["\d]/;
const WORDS = ['message', 'msg', 'detail', 'error_description', 'error', 'errors', 'title'];
/** For data that is cut short, or printed by Python. */
const WORDS_IN_TEXT = /["'](?:message|msg|detail)["']\s*:\s*(["'])((?:\\.|(?!\1)[^\\]){1,1000})/;

/** What a server said, to end a sentence with: a colon and its words, with no markup or data. Empty if it has none. */
export function quoting(said: string): string {
  const words = excerpt(wordsIn(secrets.hide(said)), MAX_QUOTED).replace(/[\s.:-]+$/, '');
  return words && `: ${words}`;
}

/** A gateway wraps the error of the server behind it, in data or in words of its own. */
function wordsIn(said: Json | undefined, levels = 8): string {
  if (levels === 0) return '';
  const within = (part: Json | undefined) => wordsIn(part, levels - 1);
  if (isList(said)) return said.map(within).filter(Boolean).join('; ');
  if (typeof said !== 'string') {
    const words = said ? WORDS.map((key) => within(child(said, key))).find(Boolean) : '';
    // FastAPI says "Field required", and keeps apart which.
    const field = child(said, 'loc');
    return words && isList(field) ? `${words} (${field.map(asText).join('.')})` : (words ?? '');
  }
  const [markup, data] = [said.search(MARKUP), said.search(DATA)];
  if (markup >= 0 && (data < 0 || markup < data)) {
    const title = HEADING.exec(said)?.[1]?.replace(/&#?\w+;/g, ' ');
    return `${said.slice(0, markup)}a web page${title?.trim() ? ` titled "${excerpt(title, 80)}"` : ''}`;
  }
  if (data < 0) return said;
  const rest = said.slice(data);
  return said.slice(0, data) + within(parseJson(rest) ?? WORDS_IN_TEXT.exec(rest)?.[2]);
}

/** An error in a stream has no status. */
export function nameOfStatus(status: number | undefined): string {
  if (status === undefined) return 'with an error';
  return STATUS_CODES[status] ? `${status} (${STATUS_CODES[status]})` : String(status);
}
