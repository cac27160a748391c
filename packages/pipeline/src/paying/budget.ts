import { advice, option } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { money } from '@dialometer/core/phrases';
import { costsOf, lockBatch, type PaidBatch, setBudget } from '@dialometer/store/batches/batches';
import { atomically, type Database } from '@dialometer/store/database';
import { checkRanges } from '../batches/limits.ts';

export interface BudgetOptions {
  /** The most that the batch may cost in all, with fees. It replaces the stored budget. */
  readonly budgetCents?: number;
}

/** What a step adds to the cost of a batch, fees included. */
export interface Charge {
  readonly currency: string;
  readonly costCents: number;
  /** Of the whole batch, once this is added. */
  readonly committedCents: number;
  readonly budgetCents: number;
}

export async function chargeOf(
  db: Database,
  batch: PaidBatch,
  costCents: number,
  { budgetCents = batch.budgetCents }: BudgetOptions,
): Promise<Charge> {
  const committedCents = (await costsOf(db, batch.id)).committedCents + costCents;
  return { currency: batch.currency, costCents, committedCents, budgetCents };
}

export class OverBudget extends DialometerError {
  readonly charge: Omit<Charge, 'costCents'>;

  constructor(charge: Omit<Charge, 'costCents'>) {
    const { currency, committedCents, budgetCents } = charge;
    const [cost, budget] = [committedCents, budgetCents].map((cents) => money(cents, currency));
    super('refused', `The batch would come to ${cost} with fees, and its budget is ${budget}`, {
      remedy: advice`Nothing was spent. Ask for less, or give ${option('budgetCents', committedCents)} or more.`,
    });
    this.charge = charge;
  }
}

export function requireBudget(charge: Omit<Charge, 'costCents'>): void {
  if (charge.committedCents > charge.budgetCents) throw new OverBudget(charge);
}

/**
 * Records an intent to spend, or nothing if that would pass the budget. Every such intent goes
 * through here, one command at a time, before the platform hears of it.
 */
export function commitFunds(
  db: Database,
  { id, currency }: PaidBatch,
  options: BudgetOptions,
  record: (db: Database) => Promise<void>,
): Promise<void> {
  checkRanges({ budgetCents: options.budgetCents });
  return atomically(db, async (db) => {
    const stored = (await lockBatch(db, id)) as PaidBatch;
    const { budgetCents = stored.budgetCents } = options;
    const before = await costsOf(db, id);
    await record(db);
    const { committedCents } = await costsOf(db, id);
    // What is owed already gets paid, whatever the budget.
    if (committedCents > before.committedCents || budgetCents < stored.budgetCents) {
      requireBudget({ currency, committedCents, budgetCents });
    }
    await setBudget(db, id, budgetCents);
  });
}
