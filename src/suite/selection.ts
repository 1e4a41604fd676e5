export const MODALITIES = ['text', 'voice'] as const;
export const INJECTIONS = ['none', 'persona', 'context'] as const;

export type Modality = (typeof MODALITIES)[number];
export type Injection = (typeof INJECTIONS)[number];

/** Which episodes to run. An absent filter lets everything through, and an empty axis has its default. */
export interface Selection {
  tasks?: readonly string[];
  tags?: readonly string[];
  /** A task file, or a folder of them, relative to the suite. */
  within?: string;
  /** Default: each task's own. */
  personas?: readonly string[];
  /** Default: each task's own. */
  modalities?: readonly Modality[];
  /** Default: each task's own. */
  injections?: readonly Injection[];
  trials?: number;
  /** For the tasks that it names, exactly these conditions, in place of the axes. */
  cells?: readonly ChosenCell[];
}

export interface ChosenCell {
  task: string;
  persona: string;
  modality: Modality;
  injection: Injection;
  /** This one alone, in place of the selection's `trials`. */
  trial?: number;
}
