import { advice } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { warn } from '@dialometer/core/reporter';
import type { Item } from '@dialometer/crowd/form/fields';
import { createMasker, type Masker } from '@dialometer/crowd/masking/masker';
import type { Reception } from '@dialometer/crowd/platforms/platform';
import { type Batch, batchByToken, listBatches } from '@dialometer/store/batches/batches';
import { itemsOfHit } from '@dialometer/store/batches/hits';
import { systemNames } from '@dialometer/store/dialogs';
import { questionnaireByRowId, type StoredQuestionnaire } from '@dialometer/store/questionnaires';
import { leaseByToken } from '@dialometer/store/rating/leases';
import { type PlatformOptions, receptionOf } from '../batches/platform-of.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { withReplies } from './items.ts';

export interface RatingOptions extends PlatformOptions {
  /** The clock for deadlines and work times. */
  readonly now?: () => Date;
}

/** What a batch shows. It never changes. */
interface Setup {
  readonly questionnaire: StoredQuestionnaire;
  /** The names that masking hides. */
  readonly systems: readonly string[];
}

/** What a lease asks for. It never changes. */
export interface LeasedWork extends Setup {
  readonly items: readonly Item[];
}

const MOST_REMEMBERED = 10_000;

/**
 * Serves raters from one workspace. It remembers only what cannot change, so several processes can
 * share a database, and a restart loses nothing.
 */
export class RatingService {
  readonly workspace: Workspace;
  readonly now: () => Date;
  readonly #environment: RatingOptions['environment'];
  readonly #receptions = new Map<string, Promise<Reception | undefined>>();
  readonly #setups = new Map<string, Promise<Setup>>();
  readonly #leased = new Map<string, LeasedWork>();

  constructor(workspace: Workspace, { now = () => new Date(), environment }: RatingOptions = {}) {
    this.workspace = workspace;
    this.now = now;
    this.#environment = environment;
  }

  /** One for each batch, since it paces the calls to the platform. */
  receptionOf(batch: Batch): Promise<Reception | undefined> {
    // Until it is published, a batch may not know its study.
    return once(this.#receptions, `${batch.token} ${batch.state}`, () =>
      receptionOf(this.workspace, batch, this.#environment),
    );
  }

  setupOf({ token, questionnaireId, corpusId }: Batch): Promise<Setup> {
    return once(this.#setups, token, async () => ({
      questionnaire: await questionnaireByRowId(this.workspace.db, questionnaireId),
      systems: await systemNames(this.workspace.db, corpusId),
    }));
  }

  /** Made afresh each time, since the user can add a pattern while raters are at work. */
  maskerOf({ systems }: Setup): Masker {
    return createMasker(this.workspace.settings.masking, systems);
  }

  /** Undefined unless this process has already found the token to be that of a lease. */
  cachedWork(token: string): LeasedWork | undefined {
    return this.#leased.get(token);
  }

  async leasedWorkOf(token: string): Promise<LeasedWork | undefined> {
    const known = this.cachedWork(token);
    if (known) return known;
    const { db } = this.workspace;
    const lease = await leaseByToken(db, token);
    const batch = lease && (await batchByToken(db, lease.batchToken));
    if (!lease || !batch) return undefined;

    const inHit = await itemsOfHit(db, lease.hitId);
    const items = lease.dialogIds.map((dialogId, position) => ({
      attentionCheck: false,
      ...inHit.find((item) => item.dialogId === dialogId),
      dialogId,
      position,
    }));
    const setup = await this.setupOf(batch);
    const leased = { ...setup, items: await withReplies(db, setup.questionnaire, items) };
    if (this.#leased.size >= MOST_REMEMBERED) this.#leased.clear();
    this.#leased.set(token, leased);
    return leased;
  }
}

/** Raters who arrive together share one load. One that failed is tried again. */
function once<Value>(
  loads: Map<string, Promise<Value>>,
  key: string,
  load: () => Promise<Value>,
): Promise<Value> {
  const loading = loads.get(key) ?? load();
  loads.set(key, loading);
  loading.catch(() => loads.delete(key));
  return loading;
}

/** Tells the user of a broken pattern or a missing API token before the first rater meets it. */
export async function checkReadiness(
  workspace: Workspace,
  { environment }: PlatformOptions,
): Promise<void> {
  const { db, settings, reporter } = workspace;
  createMasker(settings.masking);
  for (const batch of await listBatches(db)) {
    if (batch.state === 'closed') continue;
    await receptionOf(workspace, batch, environment).catch((error) => {
      if (!(error instanceof DialometerError)) throw error;
      const { message, remedy } = error.advice;
      warn(reporter, advice`Batch ${batch.id} cannot admit raters: ${message}. ${remedy}`);
    });
  }
}
