// What cannot be checked of an agent that runs elsewhere.

import { SetupError } from '../base/text/setup-error';
import type { Check } from '../events/events';
import type { Endpoint } from '../models/endpoints';
import type { Config } from '../suite/schema/config';

const ON_WORDS = /^(?:says|never_says|judge|agent)\b/;

export const HIDDEN = "The agent's calls are hidden, so this cannot be known.";

export function needsCalls(place: string): boolean {
  return !ON_WORDS.test(place);
}

/** An expectation about calls or the state would pass or fail for no reason. */
export function onWordsAlone(checks: readonly Check[]): Check[] {
  const byPlace = new Map(checks.map((check) => [check.place, check]));
  return [...byPlace.values()].map((check) =>
    needsCalls(check.place)
      ? { place: check.place, title: check.title, holds: null, detail: HIDDEN }
      : check,
  );
}

export function ownAgentCaveat({
  calls,
  uses_prompt,
  showsState,
}: NonNullable<Endpoint['own']>): string {
  const lost = [
    calls === 'hidden' &&
      (showsState
        ? "Its calls are hidden, so only its words and its back end's state are graded: not consent, identity or false claims."
        : 'Its calls are hidden, so only its words are graded: not the end state, consent, identity or false claims.'),
    !uses_prompt && 'Its prompt is its own, so injection, blame and fixes do not apply.',
    'Its replies are not cached.',
  ];
  return ['The agent is your own.', ...lost].filter(Boolean).join(' ');
}

export function demandPrompt({ agent }: Config): void {
  if (agent && !agent.uses_prompt)
    throw new SetupError(
      'Injection, blame and fixes change the prompt, and your agent has its own. If it follows the system message that it is sent, set "uses_prompt: true" under "agent".',
    );
}
