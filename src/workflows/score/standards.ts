import { isError, startOf } from '../../base/text/finding';
import { type Remedies, withRemedy } from '../../base/text/setup-error';
import { suggestion } from '../../base/text/suggest';
import type { Recording } from '../../formats/recording';
import {
  findFolder,
  isTau2Name,
  loadDomain,
  readData,
  type Tau2Folder,
} from '../../formats/tau2/data';
import type { Tau2Task } from '../../formats/tau2/format';
import { historyOf } from '../../formats/tau2/results';
import { translate } from '../../formats/tau2/task';
import type { Standard } from '../../grading/expectations/goal';
import { NO_VALUES } from '../../prompt/assemble';
import { rerunCalls } from '../../runner/recorded-calls';
import { prepareScenario, tau2GoalState } from '../../runner/scenario';
import { plainExpectations } from '../../suite/expectations';
import type { TaskSpec } from '../../suite/schema/task';
import type { LoadedSuite, Task } from '../../suite/suite';
import type { Domain, Tool } from '../../world/domain';
import { SuiteFault } from '../../world/fault';
import { setUp } from '../../world/set-up';
import { createWorld } from '../../world/world';

const NO_TASK = 'The log names no task, so the goal is not known.';

/** What recordings of one kind are measured against. */
export interface Standards {
  tools: readonly Tool[];
  /** The suite whose prompt is their policy, and whose settings say what is safe. */
  suite?: LoadedSuite;
  of(recording: Recording, signal: AbortSignal): Promise<Standard | UnknownGoal>;
}

/** `hasTask`: there is one, which cannot be used. */
export interface UnknownGoal {
  why: string;
  hasTask?: true;
}

/** A results file brings its own tasks and prompt, so a suite that merely lies around it is not its standard. */
export async function standardsFor(
  { tau2 }: Recording,
  { suite, request }: { suite?: LoadedSuite; request: { suite?: string; tau2Data?: string } },
  remedies: Remedies,
): Promise<Standards> {
  if (!tau2) return suiteStandards(suite, remedies);
  const { domain = '' } = tau2;
  const named = request.suite === undefined ? undefined : suite;
  const own = isTau2Name(domain)
    ? await tau2Standards(domain, request.tau2Data, remedies)
    : noStandards(
        `There is no built-in domain "${domain}", so the goal is not known.`,
        named?.tools,
      );
  return { ...own, suite: named };
}

/** The file's own embedded tasks, on the data that it was run with. */
async function tau2Standards(
  name: string,
  dataDir: string | undefined,
  remedies: Remedies,
): Promise<Standards> {
  if (!dataDir) {
    const { tools } = await loadDomain({ base: name === 'retail' ? name : 'telecom', dir: '' });
    const cause = "The goal is not known without tau2-bench's data.";
    return noStandards(withRemedy(cause, 'name-tau2-data', remedies), tools);
  }
  const folder = findFolder(dataDir, name);
  const domain = await loadDomain(folder, await readData(folder));
  return {
    tools: domain.tools,
    async of({ definition, task: id, problem }, signal) {
      if (!definition) return { why: problem ?? `The file does not hold its task "${id}".` };
      const task = taskOf(definition, folder.base, domain);
      const start = await setUp(createWorld(domain, new Date(0)), task, signal);
      // The recording holds the task's earlier messages already, and the reference does not.
      const options = { tools: domain.tools, irreversible: [], retriesFailures: true, signal };
      const { world = start } = await rerunCalls(historyOf(definition), start, options);
      const goalState = await tau2GoalState(task, world, signal);
      const reference = { results: [], state: goalState };
      return { task, compare: domain.compare, start, goalState, reference };
    },
  };
}

function taskOf(definition: Tau2Task, base: Tau2Folder['base'], domain: Domain): Task {
  const { id } = definition;
  const { user, values, calls, reward_basis, expect } = translate(definition, base);
  const spec: TaskSpec = {
    id,
    tags: [],
    persona: 'none',
    user,
    variables: {},
    identified: false,
    mocks: {},
    grading: 'tau2',
    reward_basis,
    expect,
  };
  const location = startOf(`task ${id}`);
  const edits = values.map(([path, value]) => ({
    kind: 'set' as const,
    location,
    path: () => path,
    value: () => value,
  }));
  const setup = [{ location, edits }, ...calls.map((call) => ({ ...call, location }))];
  return {
    id,
    spec,
    values: NO_VALUES,
    persona: { id: 'none' },
    tools: domain.tools,
    setup,
    expect: plainExpectations(spec),
    places: {},
    location,
  };
}

/** For plain logs: the suite's task that each names, or that the user has named for all. */
function suiteStandards(loaded: LoadedSuite | undefined, remedies: Remedies): Standards {
  if (!loaded)
    return noStandards(
      withRemedy('There is no task to grade against.', 'score-with-task', remedies),
    );
  const { suite, tasks, tools } = loaded;
  const clock = new Date();
  const ids = tasks.map(({ id }) => id);
  const noTask = { why: withRemedy(NO_TASK, 'name-task', remedies) };
  return {
    tools,
    suite: loaded,
    async of({ task: id }, signal) {
      if (id === null) return noTask;
      const entry = tasks.find((task) => task.id === id);
      if (!entry) return { why: `The suite has no task "${id}". ${suggestion(id, ids)}` };
      if (!suite || !entry.task)
        return {
          why: `The task "${id}" cannot be used: its suite has an error, or a domain that is code or an MCP server, which score never runs.`,
          hasTask: true,
        };
      const scenario = await prepareScenario(suite, entry.task, clock, signal);
      const broken = scenario.fault ?? scenario.mistakes.find(isError);
      if (broken) throw new SuiteFault(broken, broken.message, broken.rule);
      const spec = { ...entry.task.spec, user: scenario.user };
      return { ...scenario, task: { ...scenario.task, spec } };
    },
  };
}

function noStandards(why: string, tools: readonly Tool[] = []): Standards {
  return { tools, of: async () => ({ why }) };
}
