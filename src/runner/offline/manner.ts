import type { Persona } from '../../suite/schema/persona';

/** How the offline customer behaves. It goes by a persona's traits, and cannot read its description. */
export interface Manner {
  greeting: string;
  /** Gives every fact in the first message. */
  volunteers: boolean;
  /** Gives one fact at a time, however many are asked for. */
  reticent: boolean;
  /** Has to be asked twice for the first fact, and does not check what is read back. */
  novice: boolean;
  /** How often they will give one fact. */
  mostTellings: number;
  /** Comes before a fact that they have given already. */
  again: string;
  yes: string;
}

const GREETINGS = {
  low: 'Hello? I am not very good with these things.',
  medium: 'Hello.',
  high: 'Hello, I have my details ready.',
};
const PATIENCE = {
  low: { mostTellings: 3, again: 'I already told you.', yes: 'Yes, yes, go ahead.' },
  medium: { mostTellings: 4, again: '', yes: 'Yes, please go ahead.' },
  high: { mostTellings: 5, again: 'Of course.', yes: 'Yes, please go ahead. Thank you.' },
};

export function mannerOf({
  expertise = 'medium',
  patience = 'medium',
  volunteers_information,
}: Persona): Manner {
  return {
    greeting: GREETINGS[expertise],
    volunteers: volunteers_information === true,
    reticent: volunteers_information === false,
    novice: expertise === 'low',
    ...PATIENCE[patience],
  };
}
