import * as vscode from 'vscode';
import { limitLoads, type Permissions } from '../suite/bounds';
import { idOfServer, type Job, kindOfServer, type Server } from '../world/mcp/server';

const SERVERS = 'allowed MCP servers';

const WHEN: Record<Job, string> = {
  prompt: 'It is run whenever the suite is read afresh, and what it prints is the prompt.',
  import: 'It is run whenever the suite is read afresh, and what it prints defines the tools.',
  start: 'It is started for each run of your agent, and stopped afterwards.',
  reset: 'It is run before each episode of your agent.',
  state: 'It is run before and after each episode of your agent.',
};

/** What the user lets this workspace's suites do, and the asking for more. */
export class WorkspacePermissions {
  constructor(private readonly memory: vscode.Memento) {
    this.apply();
  }

  /** Binds the threads that start from now on. One that is running has to be handed the result. */
  apply(): Permissions {
    const { isTrusted, workspaceFolders = [] } = vscode.workspace;
    const permissions = isTrusted
      ? { servers: this.#servers }
      : { servers: [], folders: workspaceFolders.map(({ uri }) => uri.fsPath) };
    limitLoads(permissions);
    return permissions;
  }

  /** Whether the user allows a server. A yes is remembered for as long as the server stays the same. */
  async ask(server: Server): Promise<boolean> {
    const { question, detail, button } = requestFor(server);
    if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, button)))
      return false;
    await this.memory.update(SERVERS, [...this.#servers, idOfServer(server)]);
    this.apply();
    return true;
  }

  get #servers(): string[] {
    return this.memory.get(SERVERS, []);
  }
}

function requestFor(server: Server) {
  const variables = server.variables.map(quoted).join(', ');
  const gets = variables
    ? `It gets the value of ${variables} from your environment.`
    : 'It gets none of your keys.';
  const acts = server.job
    ? WHEN[server.job]
    : 'Each episode that you run calls its tools for real.';
  if (server.type === 'url') {
    const { origin, href } = new URL(server.url);
    return {
      question: `Contact the MCP server at ${origin}?`,
      detail: [href, gets, acts].join('\n\n'),
      button: 'Contact the server',
    };
  }
  const { command, args, env, cwd, job } = server;
  const settings = Object.entries(env).map(([name, value]) => `${quoted(name)}=${quoted(value)}`);
  const line = [...settings, ...[command, ...args].map(quoted)].join(' ');
  return {
    question: job ? `Run the ${kindOfServer(server)}?` : 'Start this MCP server?',
    detail: [line, `It runs in ${cwd}, with all your rights. ${gets}`, acts].join('\n\n'),
    button: job ? 'Run the command' : 'Start the server',
  };
}

/** A line break or a space in a word must not let it pass for something else. */
function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : JSON.stringify(word);
}
