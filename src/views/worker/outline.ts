import type { Finding, Location } from '../../base/text/finding';
import type { LintContext } from '../../prompt/context';
import type { PromptFile } from '../../prompt/prompt';
import type { Permissions } from '../../suite/bounds';
import type { Unsaved } from '../../suite/loader';
import type { Config } from '../../suite/schema/config';
import type { ToolInfo } from '../../world/domain';
import type { NamedServer } from '../../world/mcp/server';

/** What the editor asks for an outline with. */
export interface Inspection {
  dir: string;
  unsaved: Unsaved;
  trusted: boolean;
  permissions?: Permissions;
  /** Asks the allowed servers for their tools again. While the user types, the last lists serve. */
  relist?: boolean;
}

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
  servers: NamedServer[];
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
  return {
    dir,
    prompt: [],
    lint: {},
    tasks: [],
    personas: [],
    tools: [],
    servers: [],
    findings: [],
    files: [],
  };
}
