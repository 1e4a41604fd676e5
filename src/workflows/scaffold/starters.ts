import { SetupError } from '../../base/text/setup-error';
import type { RulesRead } from './prompt';
import type { WrittenTask } from './task';
import type { ProposedTool } from './tools';
import type { Vet } from './vet';
import { tasksOnTools } from './starters/on-tools';
import { tasksOnWords } from './starters/on-words';

/** The tasks that need no model to write, and a note on each that could not be written. */
export async function starterTasks(
  tools: readonly ProposedTool[],
  prompt: RulesRead,
  today: Date,
  vet: Vet,
): Promise<{ tasks: WrittenTask[]; notes: string[] }> {
  const onTools = tasksOnTools(tools, today);
  const all = [...onTools, ...tasksOnWords(prompt, onTools.length === 0)];
  const notes = tools.flatMap(({ name, refusal }) =>
    refusal ? `${name} got no starter task, since no valid call could be made up. ${refusal}` : [],
  );
  const [problem] = await vet(all);
  if (!problem) return { tasks: all, notes };

  // Each vetting loads all the tools, so tasks are tried one by one only to find the unsound ones.
  const tasks: WrittenTask[] = [];
  for (const task of all) {
    const problems = await vet([task]);
    if (problems.length === 0) tasks.push(task);
    else notes.push(`The starter task ${task.id} is left out. ${problems.join(' ')}`);
  }
  if (tasks.length === 0) throw new SetupError(`No suite can be made of these tools. ${problem}`);
  return { tasks, notes };
}
