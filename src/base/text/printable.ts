import { unicodeEscape } from './escapes';
import { secrets } from './secrets';

/** What a terminal obeys, and the marks that reorder a line. Tabs and line ends are none. */
const CONTROL = /[^\P{Cc}\t\n\r]|\r(?!\n)|[\p{Bidi_Control}\u2028\u2029]/gu;
/** The first character of a command to GitHub Actions, Azure Pipelines or TeamCity. */
const CI_COMMAND = /:(?=:)(?<=^[^\S\n]*:)|#(?=#\w*\[)/gm;
/** These only hint at a word's direction, so ordinary Arabic and Hebrew have them. */
const DIRECTION_HINTS = '\u061c\u200e\u200f';

/** Text from a model, a server, a tool or a log, as it may be printed or put in a report. */
export function printable(text: string): string {
  return secrets
    .hide(text)
    .replace(CONTROL, (control) => (DIRECTION_HINTS.includes(control) ? '\u200B' : '\uFFFD'))
    .replace(CI_COMMAND, '$& ');
}

/** The same for JSON, whose escapes lose nothing. */
export function printableJson(value: unknown): string {
  return JSON.stringify(secrets.hide(value), null, 2)
    .replace(CONTROL, unicodeEscape)
    .replace(CI_COMMAND, unicodeEscape);
}
