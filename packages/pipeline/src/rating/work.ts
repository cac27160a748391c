import { type Posted, readAnswers } from '@dialometer/crowd/form/answers';
import { fieldsOf, type Item } from '@dialometer/crowd/form/fields';
import type { HitForm, Sheet } from '@dialometer/crowd/form/hit-form';
import type { FaultyForm } from '@dialometer/crowd/form/questions';
import { shownTurns } from '@dialometer/crowd/masking/shown-turns';
import type { Exit } from '@dialometer/crowd/platforms/reception';
import { type Batch, batchByToken } from '@dialometer/store/batches/batches';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import { type Lease, leaseByToken, saveAnswers } from '@dialometer/store/rating/leases';
import type { Start } from './entry.ts';
import { leaseWork, offerFor } from './leasing.ts';
import { answeredDialog } from './posted-work.ts';
import type { RatingService } from './service.ts';

export interface Step {
  readonly kind: 'step';
  readonly questionnaire: HitForm['questionnaire'];
  /** From 0. */
  readonly step: number;
  readonly steps: number;
  readonly sheet: Sheet;
  /** Below zero once the place can be given away. */
  readonly secondsLeft: number;
}

export interface Ending {
  readonly kind: 'ending';
  readonly answered: number;
  /** False if the place went back to the pool first, so that the answers cannot be used. */
  readonly counted: boolean;
  /** The number by which the organiser finds this work. */
  readonly reference: number;
  readonly exit: Exit;
  readonly moreWork: boolean;
}

/** Gives the address under which the server passes on the recording of a turn. */
type Relay = (step: number, turn: number) => string;

/** Where the work with this token stands. Undefined if there is none. */
export async function currentWork(
  service: RatingService,
  token: string,
  relay: Relay,
): Promise<Step | Ending | undefined> {
  const { db } = service.workspace;
  const task = await service.taskOf(token);
  const lease = task && (await leaseByToken(db, token));
  if (!task || !lease) return undefined;
  const { questionnaire, items } = task;
  const step = lease.answered;
  const item = items[step];
  if (!item || lease.place === null) return endingOf(service, lease);

  const turns = await turnsOf(service, item);
  if (!turns) {
    // The user has deleted the dialog since this work began.
    const skipped = { dialogId: item.dialogId, ratings: [], invalid: 0 };
    await saveAnswers(db, token, step, skipped, service.now());
    return currentWork(service, token, relay);
  }
  const sheet = {
    turns: shownTurns(turns, service.maskerOf(task), (turn) => relay(step, turn)),
    fields: fieldsOf(questionnaire.questions, item),
  };
  const secondsLeft = (lease.expiresAt.getTime() - service.now().getTime()) / 1000;
  return { kind: 'step', questionnaire, step, steps: items.length, sheet, secondsLeft };
}

type Receipt =
  | { readonly kind: 'saved' | 'unknown' }
  /** A second click, another tab or a replay. The first answers stay. */
  | { readonly kind: 'repeated' }
  | { readonly kind: 'incomplete'; readonly faultyForm: FaultyForm };

export async function submit(
  service: RatingService,
  token: string,
  step: number,
  posted: Posted,
): Promise<Receipt> {
  const task = await service.taskOf(token);
  const item = task?.items[step];
  if (!task || !item) return { kind: 'unknown' };
  const reading = readAnswers(fieldsOf(task.questionnaire.questions, item), posted);
  const { problems } = reading;
  if (problems.size > 0) return { kind: 'incomplete', faultyForm: { posted, problems } };
  const answers = answeredDialog(item.dialogId, reading);
  const saved = await saveAnswers(service.workspace.db, token, step, answers, service.now());
  return { kind: saved ? 'saved' : 'repeated' };
}

/** The next HIT for the rater whose work has this token. */
export async function startMore(service: RatingService, token: string): Promise<Start> {
  const { db } = service.workspace;
  const lease = await leaseByToken(db, token);
  const batch = lease && (await batchByToken(db, lease.batchToken));
  if (!lease || !batch) return { kind: 'unknown' };
  return leaseWork(db, batch, applicantOf(lease), service.now());
}

/** The real address of a recording that this work relays. */
export async function relayedRecording(
  service: RatingService,
  token: string,
  step: number,
  turn: number,
): Promise<string | undefined> {
  const task = await service.taskOf(token);
  const item = task?.items[step];
  const turns = item && (await turnsOf(service, item));
  if (!task || !turns) return undefined;
  const relayed = shownTurns(turns, service.maskerOf(task), String).some(
    ({ audio }) => audio === `${turn}`,
  );
  return relayed ? turns[turn]?.audio : undefined;
}

async function turnsOf({ workspace }: RatingService, { dialogId }: Item) {
  const [dialog] = await dialogsByRowId(workspace.db, [dialogId]);
  return dialog?.turns;
}

async function endingOf(service: RatingService, lease: Lease): Promise<Ending> {
  const { db } = service.workspace;
  const batch = (await batchByToken(db, lease.batchToken)) as Batch;
  const earned = lease.finished || lease.submissionId !== null;
  const reception = earned ? await service.receptionOf(batch) : undefined;
  const next = await offerFor(db, batch, applicantOf(lease), service.now());
  return {
    kind: 'ending',
    answered: lease.answered,
    counted: lease.place !== null,
    reference: lease.id,
    exit: reception?.exit(lease.rater) ?? {},
    moreWork: next.kind === 'own' ? next.token !== lease.token : next.kind !== 'refused',
  };
}

function applicantOf({ rater, holder, submissionId }: Lease) {
  return { rater, holder, submissionId: submissionId ?? undefined };
}
