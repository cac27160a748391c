import { sumOf } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import { type Random, seededRandom } from '@dialometer/core/random';
import { scaleOf } from '@dialometer/core/scale';
import { fieldsOf, type Item } from '@dialometer/crowd/form/fields';
import { type LinkVisit, start } from '@dialometer/pipeline/rating/entry';
import { dialogIdsOf, dialogsOfItems, withReplies } from '@dialometer/pipeline/rating/items';
import { newSecret } from '@dialometer/pipeline/rating/secrets';
import { RatingService } from '@dialometer/pipeline/rating/service';
import { submit } from '@dialometer/pipeline/rating/work';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { type Batch, batchById } from '@dialometer/store/batches/batches';
import { itemsOfHit, progressOfHits } from '@dialometer/store/batches/hits';
import { isCreated, listingsOf } from '@dialometer/store/batches/listings';
import type { StoredDialog } from '@dialometer/store/dialogs';
import { hasRatersOtherThan } from '@dialometer/store/progress';
import { questionnaireByRowId, targetOf } from '@dialometer/store/questionnaires';
import { addInvitations } from '@dialometer/store/rating/invitations';
import type { MTurkStandIn } from './mturk/stand-in.ts';
import type { ProlificStandIn } from './prolific/stand-in.ts';
import { SimulatedRater, type SimulatedStep } from './simulated-rater.ts';

export interface CrowdOptions {
  readonly batch: number;
  /** The stand-in that the batch was published to. A `direct` batch has none. */
  readonly standIn?: MTurkStandIn | ProlificStandIn;
  /** What a perfect rater would say, on the scale of the target question, or from 0 to 1. */
  readonly trueRating: (dialog: StoredDialog) => number;
  readonly seed: number;
  readonly carelessShare?: number;
  /** Stop after this many HITs have been done. By default, every place is filled. */
  readonly assignments?: number;
}

/** How many HITs a rater does, where the platform allows several. */
const HITS_EACH = 6;

interface Crowd {
  readonly workspace: Workspace;
  readonly batch: Batch;
  readonly random: Random;
  readonly limit: number;
  /** A new rater, with an id that nobody in this batch has had. */
  recruit(): { id: string; rater: SimulatedRater };
  rate(rater: SimulatedRater, items: readonly Item[]): Promise<SimulatedStep[]>;
}

/** Simulated raters' ids look like a platform's, but start as no real one does. */
const SIMULATED_ID = '^a?ffff[0-9a-f]{20}$';

/**
 * Lets simulated raters do a batch's open work, and returns how many HITs they did. Nobody waits.
 * It refuses a workspace with real ratings, whose scores they would spoil.
 */
export async function simulateCrowd(workspace: Workspace, options: CrowdOptions): Promise<number> {
  if (!(await hasRatersOtherThan(workspace.db, SIMULATED_ID)))
    return playRaters(workspace, options);
  throw new DialometerError('refused', 'This workspace holds real ratings', {
    remedy: 'Simulate in a workspace of its own.',
  });
}

/** The same, whatever the workspace holds: for tests and benchmarks. */
export async function playRaters(workspace: Workspace, options: CrowdOptions): Promise<number> {
  const { db } = workspace;
  const { standIn, trueRating, seed, carelessShare = 0.15, assignments = Infinity } = options;
  const batch = await batchById(db, options.batch);
  const questionnaire = await questionnaireByRowId(db, batch.questionnaireId);
  const { min, max } = scaleOf(targetOf(questionnaire)) ?? { min: 0, max: 1 };
  const random = seededRandom(seed);
  let recruited = 0;

  const crowd: Crowd = {
    workspace,
    batch,
    random,
    limit: assignments,
    recruit() {
      recruited++;
      // Evenly spaced, so that a small crowd has its share of them too.
      const carelessOf = (count: number) => Math.round(count * carelessShare);
      const rater = new SimulatedRater(random, carelessOf(recruited) > carelessOf(recruited - 1));
      const parts = [0xffff0000 + batch.id, seed, recruited];
      return { id: parts.map((part) => part.toString(16).padStart(8, '0')).join(''), rater };
    },
    async rate(rater, items) {
      const dialogs = await dialogsOfItems(db, items);
      return (await withReplies(db, questionnaire, items)).map((item) => {
        const shown = dialogIdsOf(item).map((id) => dialogs.get(id) as StoredDialog);
        const [quality = 0, other] = shown.map(
          (dialog) => (trueRating(dialog) - min) / (max - min),
        );
        const turns = shown.flatMap(({ turns }) => turns);
        return rater.rate(turns, fieldsOf(questionnaire.questions, item), quality, other);
      });
    },
  };
  if (standIn?.platform === 'mturk') return workOnMTurk(crowd, standIn);
  return standIn ? workFromProlific(crowd, standIn) : workDirectly(crowd);
}

async function workOnMTurk(crowd: Crowd, { account }: MTurkStandIn): Promise<number> {
  const { workspace, batch, random } = crowd;
  let open = (await listingsOf(workspace.db, batch.id)).filter(isCreated);
  let done = 0;
  while (done < crowd.limit) {
    open = open.filter(({ remoteId }) => account.available(account.hit(remoteId)) > 0);
    if (open.length === 0) break;
    const { id, rater } = crowd.recruit();
    const chosen = random.sample(open, Math.min(HITS_EACH, crowd.limit - done));
    for (const { remoteId, hitId } of chosen) {
      const assignment = account.accept(remoteId, `A${id.toUpperCase()}`);
      if (!assignment || hitId === null) continue;
      const answers = await crowd.rate(rater, await itemsOfHit(workspace.db, hitId));
      const fields = Object.assign({}, ...answers.map(({ posted }) => posted));
      const seconds = sumOf(answers, ({ seconds }) => seconds);
      account.submit(assignment, fields, seconds);
      done++;
    }
  }
  return done;
}

async function workFromProlific(crowd: Crowd, standIn: ProlificStandIn): Promise<number> {
  const { workspace, batch } = crowd;
  const { account, environment } = standIn;
  const [study] = (await listingsOf(workspace.db, batch.id)).filter(isCreated);
  const visit = pageVisitor(crowd, environment);
  let done = 0;
  // The study's earlier participants are turned away, and so is everyone once it is full.
  const known = account.submissions.size;
  for (let turnedAway = 0; study && done < crowd.limit && turnedAway <= known; ) {
    const { id, rater } = crowd.recruit();
    const joined = account.join(study.remoteId, id);
    if (!joined) {
      turnedAway++;
      continue;
    }
    const seconds = await visit(rater, {
      token: batch.token,
      query: new URL(joined.url).searchParams,
    });
    account.complete(joined.submission, `${batch.completionCode}`, seconds);
    done++;
  }
  return done;
}

async function workDirectly(crowd: Crowd): Promise<number> {
  const { workspace, batch } = crowd;
  const hits = await progressOfHits(workspace.db, batch.id);
  const openPlaces = sumOf(hits, ({ places, finished }) => places - finished);
  const limit = Math.min(crowd.limit, openPlaces);
  const visit = pageVisitor(crowd, {});
  let done = 0;
  while (done < limit) {
    const { id, rater } = crowd.recruit();
    const invited = { name: id, token: newSecret() };
    const [{ token } = invited] = await addInvitations(workspace.db, batch.id, [invited]);
    const link = { token, query: new URLSearchParams() };
    const before = done;
    const goal = Math.min(limit, done + HITS_EACH);
    while (done < goal && (await visit(rater, link)) !== undefined) done++;
    if (done === before) break;
  }
  return done;
}

/** Returns a function that does one HIT on our page, and gives its seconds if there was one. */
function pageVisitor(crowd: Crowd, environment: Record<string, string>) {
  let clock = Date.now();
  const service = new RatingService(crowd.workspace, { environment, now: () => new Date(clock) });
  return async (rater: SimulatedRater, link: Omit<LinkVisit, 'key'>) => {
    // Each starts now, or their time would run out the leases of real visitors in a test.
    clock = Date.now();
    const work = await start(service, { ...link, key: newSecret() });
    if (work.kind !== 'own') return undefined;
    const answers = await crowd.rate(rater, (await service.leasedWorkOf(work.token))?.items ?? []);
    for (const [step, { posted, seconds }] of answers.entries()) {
      clock += seconds * 1000;
      await submit(service, work.token, step, posted);
    }
    return sumOf(answers, ({ seconds }) => seconds);
  };
}
