/** How often the simulated recogniser errs. docs/voice.md says how these were set. */
export const CHANCES = {
  // Each of these is for one character, word or value, in a quiet room at the usual speed.
  digit: 0.012,
  letter: 0.25,
  /** A name, or a word inside an email or id, written as another that sounds like it. */
  name: 0.35,
  word: 0.09,
  shortWordLost: 0.05,
  noAsGo: 0.005,
  // These multiply a character's chance: "W 1 8 3", and "W as in Whiskey".
  spelt: 0.7,
  speltWithWord: 0.1,
  // Every chance above grows by this many times at full noise, and at double speed.
  noise: 1.5,
  speed: 0.5,
  /** A value written another way that sounds the same. The line does not change this. */
  rewritten: 0.3,
};

export type Chances = typeof CHANCES;
