import { basename } from 'node:path';
import type { Runs } from '../runs';
import type { RunRow } from '../worker/run-rows';
import type { JobOutput } from '../worker/worker';
import { showAbout, showEdit, showTasks, showTitle } from './wording';

const MAX_LINES = 20;

/** A row of the Runs view, as plain data. A command that is given one takes it as its target. */
export interface Node {
  id: string;
  dir: string;
  run?: string;
  kind: 'suite' | 'prompt' | 'run' | 'older';
  label: string;
  description?: string;
  tooltip?: string;
  status?: 'passed' | 'failed' | 'ungraded' | 'unfinished' | 'running' | 'damaged';
  /** What the menus go by. */
  can?: string[];
  isPinned?: boolean;
}

export type Branch = Node & { children?: Branch[] };

type Writers = Pick<Runs, 'isWriting' | 'liveRun'>;
type Listing = JobOutput<'runRows'> & { dir: string };

/** Runs under the edit that made their prompt, newest first. A suite has a row only if there are several. */
export function branchesOf(listings: readonly Listing[], runs: Writers): Branch[] {
  const suites = listings
    .filter(({ rows }) => rows.length > 0)
    .map((listing): Branch => {
      const { dir } = listing;
      const children = promptsOf(listing, runs);
      return { id: dir, dir, kind: 'suite', label: basename(dir), tooltip: dir, children };
    });
  return suites.length === 1 ? (suites[0]?.children ?? []) : suites;
}

function promptsOf({ dir, rows, older, pinned }: Listing, runs: Writers) {
  const branches: Branch[] = [];
  let open: (Required<Pick<Branch, 'children'>> & Branch) | undefined;
  for (const row of rows) {
    const node = runNode(dir, row, runs, row.run === pinned);
    if (row.isScored || !row.startedAt) {
      branches.push(node);
      continue;
    }
    if (!open) {
      const label = older > 0 ? 'No edit in these runs' : 'First prompt';
      open = { id: `${dir} first`, dir, kind: 'prompt', label, children: [] };
      branches.push(open);
    }
    open.children.push(node);
    if (!row.edit) continue;
    const more = row.edit.length > MAX_LINES ? ['…'] : [];
    const tooltip = ['What changed in the prompt:', ...row.edit.slice(0, MAX_LINES), ...more];
    Object.assign(open, {
      id: `${node.id} edit`,
      label: showEdit(row.edit),
      tooltip: tooltip.join('\n'),
    });
    open = undefined;
  }
  const label = `Show older runs (${older} more)`;
  return older > 0
    ? [...branches, { id: `${dir} older`, dir, kind: 'older' as const, label }]
    : branches;
}

function runNode(dir: string, row: RunRow, runs: Writers, isPinned: boolean): Node {
  const { run, counts, problem, elsewhere, edit } = row;
  const isRunning = runs.isWriting(dir, run) || elsewhere;
  const isSound = !problem && !isRunning;
  const can = {
    stop: runs.liveRun(dir, run),
    resume: isSound && counts?.left,
    read: isSound,
    compare: isSound && !row.isHunt,
    pin: isSound && !isPinned && !row.isHunt,
    unpin: isPinned,
    delete: !isRunning,
  };
  const about = showAbout(row);
  const tooltip = [
    `${showTitle(row)} · ${about}`,
    showTasks(row),
    edit && `Prompt: ${showEdit(edit)}`,
    isPinned && 'Pinned as the baseline.',
    elsewhere && 'Another process is playing it.',
  ];
  return {
    id: `${dir} ${run}`,
    dir,
    run,
    kind: 'run',
    label: showTitle(row, false),
    description: isPinned ? `baseline · ${about}` : about,
    tooltip: tooltip.filter(Boolean).join('\n'),
    status: isRunning ? 'running' : statusOf(row),
    can: Object.entries(can).flatMap(([what, yes]) => (yes ? what : [])),
    isPinned,
  };
}

function statusOf({ counts, problem }: RunRow): Node['status'] {
  if (!counts) return problem ? 'damaged' : undefined;
  if (counts.failed > 0) return 'failed';
  if (counts.unplayed > 0) return 'unfinished';
  return counts.ungraded > 0 ? 'ungraded' : 'passed';
}
