import * as vscode from 'vscode';
import { explainError, isOfModel, remedyOf } from '../../base/text/setup-error';
import type { RunHeader } from '../../events/events';
import { keyOf, type MindRequest, type MindStep } from '../../formats/panel-messages';
import { overridesOf } from '../../models/access';
import { modelFor } from '../../workflows/explain/models';
import type { Keys } from '../keys';
import { withCancelButton } from '../progress';
import { requireTrust } from '../register-command';
import type { Runs } from '../runs';
import type { Stores } from '../stores';
import type { Suites } from '../suites';
import { EDITOR_REMEDIES } from '../worker/protocol';

interface Place {
  dir: string;
  header: RunHeader;
}

/** Asks a model what the two sides of a stored episode believed. The answers go into the run's file. */
export class Minds implements vscode.Disposable {
  readonly #steps = new Map<string, Record<string, MindStep>>();
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  /** One at a time, since each writes to a run. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly suites: Suites,
    private readonly stores: Stores,
    private readonly runs: Runs,
    private readonly keys: Keys,
  ) {}

  stepsOf({ dir, header }: Place): Record<string, MindStep> {
    const run = JSON.stringify([dir, header.id]);
    const steps = this.#steps.get(run) ?? {};
    this.#steps.set(run, steps);
    return steps;
  }

  async take(place: Place, request: MindRequest): Promise<void> {
    const [steps, key] = [this.stepsOf(place), keyOf(request)];
    const set = (step: MindStep) => {
      steps[key] = step;
      this.#changed.fire();
    };
    if (request.unasked ? steps[key] : steps[key]?.is === 'busy') return;
    const { isTrusted, getConfiguration } = vscode.workspace;
    const isWanted =
      getConfiguration('rehearse').get('explainFailures', true) &&
      !(place.header.offline && request.type === 'explain');
    if (
      request.unasked ? !(isTrusted && isWanted) : request.type !== 'price-lanes' && !requireTrust()
    )
      return;
    set({ is: 'busy' });
    const done = this.#queue
      .then(() => this.#work(place, request))
      .catch((thrown): MindStep => {
        const lacksModel = ['name-model', 'name-judge-of-logs'].includes(remedyOf(thrown) ?? '');
        if (lacksModel && request.unasked) return { is: 'passed-over' };
        const problem = explainError(thrown, EDITOR_REMEDIES);
        return { is: 'failed', problem, ofModel: lacksModel || isOfModel(thrown) };
      });
    this.#queue = done;
    set(await done);
  }

  dispose(): void {
    this.#changed.dispose();
  }

  async #work({ dir, header }: Place, { type, episode }: MindRequest): Promise<MindStep> {
    const wanted = type === 'explain' ? 'explanation' : 'lanes';
    const overrides = overridesOf();
    const endpoint = modelFor(wanted, header, this.suites.known(dir)?.outline ?? {}, overrides);
    const input = {
      dir,
      run: header.id,
      request: { wanted, episode } as const,
      endpoint,
      overrides,
    };
    const priced = async (): Promise<MindStep> => ({
      is: 'priced',
      price: await this.runs.alone('priceMinds', input),
    });
    if (type === 'price-lanes') return priced();
    const paid = { ...input, key: endpoint && (await this.keys.keyFor(endpoint)) };
    const reading =
      type === 'explain'
        ? this.runs.alone('readMinds', paid)
        : withCancelButton('Predicting beliefs…', (options) =>
            this.runs.alone('readMinds', paid, options),
          );
    const step = await Promise.resolve(reading).finally(() => this.stores.read(dir));
    // What was cancelled is on offer again.
    return step ?? priced();
  }
}
