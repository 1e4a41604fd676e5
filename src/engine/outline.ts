import type { LintContext } from '../lint/context';
import type { PromptFile } from '../suite/prompt';
import type { Config } from '../suite/schema/config';
import type { Finding } from '../text/finding';
import type { Location } from '../text/location';
import type { ToolInfo } from '../world/domain';

/** What the editor knows of a suite. Plain data, so that it can leave the thread that made it. */
export interface Outline {
  dir: string;
  /** Absent if rehearse.yaml, the prompt or the domain has an error. */
  models?: Config['models'];
  agent?: Config['agent'];
  voice?: Config['voice'];
  metrics?: Config['metrics'];
  sweep?: Config['sweep'];
  prompt: PromptFile[];
  lint: LintContext;
  tasks: TaskOutline[];
  personas: { id: string; description?: string; location?: Location }[];
  tools: { info: ToolInfo; location: Location }[];
  findings: Finding[];
  files: string[];
}

export interface TaskOutline {
  id: string;
  location: Location;
  /** Absent if the task cannot run. */
  fingerprint?: string;
  summary?: string;
  persona?: string;
  tags?: readonly string[];
  places: Readonly<Record<string, Location>>;
}

export function emptyOutline(dir: string): Outline {
  return { dir, prompt: [], lint: {}, tasks: [], personas: [], tools: [], findings: [], files: [] };
}
