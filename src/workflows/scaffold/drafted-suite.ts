// With a model: first a world, and then rules and tasks on it.

import type { JsonObject } from '../../base/data/json';
import { count } from '../../base/text/wording';
import type { ChatModel } from '../../models/chat-model';
import type { Suite } from '../../suite/suite';
import { conversation, type Drafter, failureOf, MAX_REPAIRS, mapIn } from './drafter';
import { batchesOf, type Drafts, draftTests, type LeftOut } from './drafts';
import { draftsFile, FILES, fileOf, listLines, rulesFile } from './files';
import type { PromptRule } from './prompt';
import type { Setting } from './setting';
import { buildWorld, type DraftedWorld, demandsOn, loosened, type Site } from './world';
import { WORLD_INSTRUCTIONS, worldRepairRequest, worldRequest } from './world-prompt';

const NO_DRAFTS: Drafts = { rules: [], tasks: [], leftOut: [], failures: [] };

/** A failure of the model is reported, and what was drafted before it is kept. */
export async function draftSuite(site: Site, given: Drafter) {
  let calls = 0;
  const complete: ChatModel['complete'] = (request, options) => {
    calls++;
    return given.model.complete(request, options);
  };
  const drafter = { ...given, model: { complete } };
  const { name, notify } = drafter;
  const { sentences } = site;
  notify(
    `Drafting a world, and rules and tasks for ${count(sentences.length, 'sentence')}, with ${name}: ${count(batchesOf(sentences).length + 1, 'call')}, and up to ${MAX_REPAIRS} more for each to mend it.`,
  );
  let { world, failures } = await draftWorld(site, drafter);
  const settingOf = ({ loaded, draft, problems }: DraftedWorld, suite: Suite): Setting => ({
    loaded,
    suite,
    behaviour: draft.tools,
    async loosen(changes) {
      const next = await buildWorld(loosened(draft, changes), site, name);
      if (!next.suite || next.problems.length > problems.length) return undefined;
      world = next;
      return settingOf(next, next.suite);
    },
  });
  if (world?.suite) notify(`The world has ${count(world.suite.domain.tools.length, 'tool')}.`);
  const drafts =
    world?.suite && failures.length === 0
      ? await draftTests(settingOf(world, world.suite), sentences, drafter)
      : NO_DRAFTS;

  const { rules, tasks } = drafts;
  const leftOut: LeftOut[] =
    world && !world.suite
      ? [{ id: 'world', problems: world.problems, draft: world.draft }]
      : drafts.leftOut;
  if (!world?.suite)
    failures = [...failures, 'No working world was drafted, so the suite is as with no model.'];
  const untested = sentences
    .filter((one) => ![...rules, ...tasks].some(({ sentence }) => sentence === one))
    .map(placeOf);
  const listed = (all: Drafts['rules']) =>
    all.map(({ spec, sentence }) => ({ id: spec.id, ...(sentence && placeOf(sentence)) }));
  const specs = (all: Drafts['rules']) => all.map(({ spec }) => spec);
  return {
    world: world?.suite && {
      tools: toolsOf(world.draft, world.suite, site),
      notes: [
        ...world.problems.map((problem) => `To mend in ${FILES.domain}: ${problem}`),
        ...world.suite.domain.tools
          .filter(({ info }) => info.effect === 'irreversible' && !info.confirm)
          .map(
            ({ info }) =>
              `${info.name} cannot be undone, and the prompt lets it be used unasked. If that is wrong, give it "confirm: true" in ${FILES.domain}.`,
          ),
      ],
    },
    files: {
      ...(world?.suite && world.files),
      ...(rules.length > 0 && { [FILES.rules]: rulesFile(specs(rules), name) }),
      ...(tasks.length > 0 && { [FILES.drafts]: draftsFile(specs(tasks), name, untested) }),
      ...(leftOut.length > 0 && { [FILES.leftOut]: leftOutFile(leftOut) }),
    },
    report: {
      world: world?.suite !== undefined,
      rules: listed(rules),
      tasks: listed(tasks),
      leftOut: leftOut.map(({ id, problems }) => ({ id, problems })),
      failures: [...failures, ...drafts.failures],
      calls,
      untested,
    },
  };
}

/** Gives the best of the drafter's attempts, since a repair may make things worse. */
async function draftWorld(site: Site, drafter: Drafter) {
  const ask = conversation(drafter, WORLD_INSTRUCTIONS);
  let world: DraftedWorld | undefined;
  let draft: JsonObject = {};
  let request = worldRequest(site);
  try {
    for (let repairs = 0; repairs <= MAX_REPAIRS; repairs++) {
      const answer = await ask(request);
      const tools = answer.tools && { ...mapIn(draft.tools), ...mapIn(answer.tools) };
      draft = { ...draft, ...answer, ...(tools && { tools }) };
      const built = await buildWorld(draft, site, drafter.name);
      if (!world?.suite || (built.suite && built.problems.length <= world.problems.length))
        world = built;
      if (built.problems.length === 0) break;
      request = worldRepairRequest(built.problems);
    }
    return { world, failures: [] };
  } catch (thrown) {
    return { world, failures: [failureOf(thrown, drafter)] };
  }
}

function placeOf({ file, line, quote }: PromptRule): PromptRule {
  return { file, line, quote };
}

function toolsOf(draft: JsonObject, { domain }: Suite, site: Site) {
  return domain.tools.map(({ info: { name, effect, identifies, public: open } }) => {
    const { consent, identifies: by } = demandsOn(name, draft, site);
    const reason = [
      consent
        ? `line ${consent} demands consent`
        : effect === 'irreversible' && 'no sentence demands consent',
      by && `line ${by} demands identity`,
    ]
      .filter(Boolean)
      .join(', and ');
    return { name, effect, reason, unsure: false, identifies, public: open };
  });
}

function leftOutFile(leftOut: readonly LeftOut[]): string {
  return fileOf([
    '# Drafts that could not be used, as the model wrote them. Rehearse does not read this file.',
    ...listLines('left_out', leftOut),
  ]);
}
