import type { Location } from '../../base/text/finding';
import type { Fingerprints } from '../../metrics/stale';
import type { Passage } from '../../prompt/quotes';
import type { Permissions } from '../../suite/bounds';
import type { Unsaved } from '../../suite/find';
import type { Config } from '../../suite/schema/config';
import type { Marks } from '../../suite/schema/task';
import type { Injection, Modality } from '../../suite/selection';
import type { LoadedSuite } from '../../suite/suite';
import type { ToolInfo } from '../../world/domain';

/** What the editor asks for an outline with. */
export interface Inspection {
  dir: string;
  unsaved: Unsaved;
  trusted: boolean;
  permissions?: Permissions;
  /** Asks the allowed servers for their tools again. While the user types, the last lists serve. */
  relist?: boolean;
}

/** Absent if rehearse.yaml, the prompt or the domain has an error. */
type Settings = Partial<
  Pick<Config, 'models' | 'agent' | 'agents' | 'voice' | 'metrics' | 'sweep'>
>;

/** What the editor knows of a suite. Plain data, so that it can leave the thread that made it. */
export interface Outline
  extends Pick<LoadedSuite, 'dir' | 'prompt' | 'team' | 'lint' | 'servers' | 'findings' | 'files'>,
    Settings {
  tasks: TaskOutline[];
  rules: RuleOutline[];
  fingerprints: Fingerprints;
  personas: { id: string; description?: string; location?: Location }[];
  tools: { info: ToolInfo; location: Location }[];
}

interface RuleOutline {
  id: string;
  summary?: string;
  location: Location;
  /** What it quotes, as that stands in the prompt now. */
  sentence?: Passage;
}

export interface TaskOutline {
  id: string;
  location: Location;
  canRun: boolean;
  summary?: string;
  persona?: string;
  modality?: Modality;
  injection?: Injection;
  tags?: readonly string[];
  marks?: Marks;
  places: Readonly<Record<string, Location>>;
}

/** Those of a suite with an error, of which every result is stale. */
export const NO_FINGERPRINTS: Fingerprints = { suite: {}, tasks: {}, personas: {} };

/** Whether a model plays the prompt, or else the stand-in or the user's own agent does. */
export function hasModel({ models, agents = {} }: Settings): boolean {
  return Boolean(models?.agent) || Object.values(agents).some(({ model }) => model);
}

export function emptyOutline(dir: string): Outline {
  return {
    dir,
    prompt: [],
    lint: {},
    tasks: [],
    rules: [],
    fingerprints: NO_FINGERPRINTS,
    personas: [],
    tools: [],
    servers: [],
    findings: [],
    files: [],
  };
}
