import { type Posted, postedAnswer } from '@dialometer/crowd/form/answers';
import { type Ending, MOST_COUNTED } from '@dialometer/crowd/form/card-pages';
import { type Field, fieldsOf, type Item } from '@dialometer/crowd/form/fields';
import type { FormState } from '@dialometer/crowd/form/questions';
import type { Step } from '@dialometer/crowd/form/step-page';
import { type Batch, batchByToken } from '@dialometer/store/batches/batches';
import type { StoredQuestion } from '@dialometer/store/questionnaires';
import {
  type Lease,
  leaseByToken,
  saveAnswers,
  savedAnswers,
} from '@dialometer/store/rating/leases';
import { countOpenDialogs } from '@dialometer/store/rating/places';
import type { AnsweredDialog } from '@dialometer/store/tables/leases';
import { cardContext, type Start, turnAway, UNKNOWN } from './entry.ts';
import { dialogIdsOf, dialogsOfItems, sheetOf } from './items.ts';
import { leaseWork, mayGetMore, offerFor } from './leasing.ts';
import { answeredDialog, ratingKeyOf } from './posted-work.ts';
import type { LeasedWork, RatingService } from './service.ts';

type Work = ({ readonly kind: 'step' } & Step) | ({ readonly kind: 'ending' } & Ending);

/** Gives the address under which the server passes on the recording of a turn. */
type Relay = (step: number, turn: number) => string;

/**
 * The step that is `wanted`, if the rater has come that far, and otherwise where their work stands.
 * Undefined if no work has this token.
 */
export async function workAt(
  service: RatingService,
  token: string,
  wanted: number | undefined,
  relay: Relay,
): Promise<Work | undefined> {
  const { db } = service.workspace;
  const leased = await service.leasedWorkOf(token);
  const lease = leased && (await leaseByToken(db, token));
  if (!leased || !lease) return undefined;
  const { questionnaire, items } = leased;
  const step = Math.min(wanted ?? Infinity, lease.answered);
  const item = items[step];
  if (!item || lease.finished || lease.place === null) return endingOf(service, lease);

  const { sheet, deleted } = await shownItem(service, leased, item, (turn) => relay(step, turn));
  if (deleted !== undefined || sheet.fields.length === 0) {
    // The user has deleted a dialog since this work began, or it has no reply to ask about.
    const skipped = { dialogId: deleted ?? item.dialogId, ratings: [], invalid: 0 };
    await saveAnswers(db, token, step, skipped, service.now());
    return workAt(service, token, step + 1, relay);
  }
  const saved = step < lease.answered ? await savedAnswers(db, token, step) : undefined;
  return {
    kind: 'step',
    questionnaire,
    step,
    steps: items.length,
    sheet,
    secondsLeft: (lease.expiresAt.getTime() - service.now().getTime()) / 1000,
    state: saved && { posted: asPosted(leased, item, saved) },
  };
}

function asPosted({ questionnaire }: LeasedWork, item: Item, saved: AnsweredDialog): Posted {
  const fields = fieldsOf(questionnaire.questions, item);
  const answerTo = (field: Field<StoredQuestion>) => {
    if (field.instructed !== undefined) {
      return saved.check === 'passed' ? field.instructed : saved.checkAnswer;
    }
    const { questionId, dialogId, turn } = ratingKeyOf(item, field);
    const rating = saved.ratings.find(
      (one) => one.questionId === questionId && one.dialogId === dialogId && one.turn === turn,
    );
    return rating?.value ?? rating?.text;
  };
  return Object.assign(
    {},
    ...fields.map((field) => postedAnswer(field, answerTo(field) ?? undefined)),
  );
}

type Receipt =
  | { readonly kind: 'saved'; readonly next: number | undefined }
  | { readonly kind: 'unknown' }
  /** The work was already finished with other answers, or has not come as far as this step. */
  | { readonly kind: 'unsaved' }
  | { readonly kind: 'incomplete'; readonly state: FormState };

/** Saves the answers of a step. Until the last step is sent, they replace any earlier ones. */
export async function submit(
  service: RatingService,
  token: string,
  step: number,
  posted: Posted,
): Promise<Receipt> {
  const leased = await service.leasedWorkOf(token);
  const item = leased?.items[step];
  if (!leased || !item) return { kind: 'unknown' };
  const fields = fieldsOf(leased.questionnaire.questions, item);
  const { answered, problems } = answeredDialog(item, fields, posted);
  if (problems.size > 0) return { kind: 'incomplete', state: { posted, problems } };
  if (!(await saveAnswers(service.workspace.db, token, step, answered, service.now()))) {
    return { kind: 'unsaved' };
  }
  return { kind: 'saved', next: step + 1 < leased.items.length ? step + 1 : undefined };
}

/** The next HIT for the rater whose work has this token. */
export async function startMore(service: RatingService, token: string): Promise<Start> {
  const { db } = service.workspace;
  const lease = await leaseByToken(db, token);
  const batch = lease && (await batchByToken(db, lease.batchToken));
  if (!lease || !batch) return UNKNOWN;
  const outcome = await leaseWork(db, batch, applicantOf(lease), service.now());
  return outcome.kind === 'own' ? outcome : turnAway(service, batch, lease.rater, outcome);
}

/** The real address of a recording that this work relays. */
export async function relayedRecording(
  service: RatingService,
  token: string,
  step: number,
  turn: number,
): Promise<string | undefined> {
  const leased = await service.leasedWorkOf(token);
  const item = leased?.items[step];
  if (!item) return undefined;
  const { sheet, stored } = await shownItem(service, leased, item, String);
  const shown = [...sheet.turns, ...(sheet.other?.turns ?? [])];
  return shown.some(({ audio }) => audio === `${turn}`) ? stored[turn]?.audio : undefined;
}

async function shownItem(
  service: RatingService,
  leased: LeasedWork,
  item: Item,
  relay: (turn: number) => string,
) {
  const dialogs = await dialogsOfItems(service.workspace.db, [item]);
  return {
    sheet: sheetOf(item, dialogs, leased.questionnaire, service.maskerOf(leased), relay),
    stored: dialogIdsOf(item).flatMap((id) => dialogs.get(id)?.turns ?? []),
    deleted: dialogIdsOf(item).find((id) => !dialogs.has(id)),
  };
}

async function endingOf(service: RatingService, lease: Lease): Promise<Work> {
  const batch = (await batchByToken(service.workspace.db, lease.batchToken)) as Batch;
  const earned = lease.finished || lease.submissionId !== null;
  const reception = earned ? await service.receptionOf(batch) : undefined;
  const context = await cardContext(service, batch, lease.rater);
  return {
    ...context,
    kind: 'ending',
    // A panel would take a participant who comes back this way for one who got no work.
    panelUrl: earned ? undefined : context.panelUrl,
    answered: lease.answered,
    counted: lease.place !== null,
    reference: lease.id,
    exit: reception?.exit(lease.rater) ?? {},
    left: await dialogsLeft(service, batch, lease),
    moreLater: mayGetMore(batch),
  };
}

async function dialogsLeft({ workspace: { db }, now }: RatingService, batch: Batch, lease: Lease) {
  const offer = await offerFor(db, batch, applicantOf(lease), now());
  if (offer.kind === 'refused') return 0;
  if (offer.kind !== 'own') return countOpenDialogs(db, batch.id, offer.rated, now(), MOST_COUNTED);
  const { id, dialogIds, answered } = offer.lease;
  return id === lease.id ? 0 : dialogIds.length - answered;
}

function applicantOf({ rater, holder, submissionId }: Lease) {
  return { rater, holder, submissionId: submissionId ?? undefined };
}
