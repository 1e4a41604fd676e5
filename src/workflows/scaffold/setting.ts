import type { Json, JsonObject } from '../../base/data/json';
import type { RuleSentence } from '../../prompt/rule-sentences';
import type { LoadedSuite, Suite } from '../../suite/suite';

/** The suite that drafts are for. */
export interface Setting {
  loaded: LoadedSuite;
  suite: Suite;
  /** The tools as a domain file declares them. */
  behaviour: Json | undefined;
  /** Present if the world is a draft too. Gives the setting without some requirements, if it still works. */
  loosen?(changes: readonly Json[]): Promise<Setting | undefined>;
  /** For the tasks of a suite that states no time. */
  now?: string;
  /** Tasks start with the customer identified, unless that is what they test. */
  signedIn?: boolean;
}

export interface Draft {
  kind: 'rules' | 'tasks';
  /** What the model calls it. */
  name: string;
  id: string;
  sentence: RuleSentence | undefined;
  written: JsonObject;
  /** The ids of the rules that a task tests. */
  keeps(): string[];
}
