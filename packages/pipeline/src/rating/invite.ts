import { advice, publishSample } from '@dialometer/core/advice';
import { DialometerError, invalid } from '@dialometer/core/error';
import { type Batch, isPaid, listBatches } from '@dialometer/store/batches/batches';
import { addInvitations } from '@dialometer/store/rating/invitations';
import { type BatchOptions, chooseBatch } from '../batches/choose-batch.ts';
import { DEFAULT_URL, linkOf } from '../batches/link.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { newSecret } from './secrets.ts';

export interface InviteOptions extends BatchOptions {
  /** Each becomes a rater's id, so use the same name for the same person in every batch. */
  readonly names: readonly string[];
}

export interface Invitations {
  readonly batch: number;
  readonly invitations: { name: string; link: string }[];
}

const NAME = /^\P{Cc}{1,128}$/u;

/** A personal link for each name. Asking again gives the same link. */
export async function inviteRaters(
  workspace: Workspace,
  options: InviteOptions,
): Promise<Invitations> {
  const names = options.names.map((name) => name.trim());
  const unfit = names.find((name) => !NAME.test(name));
  if (unfit !== undefined) {
    throw invalid(
      `${JSON.stringify(unfit)} cannot be a rater’s name`,
      'Use 1 to 128 characters on one line.',
    );
  }
  const takesInvitations = (batch: Batch) => !isPaid(batch) && batch.state === 'open';
  const batch = await chooseBatch(workspace, options, takesInvitations);
  if (!takesInvitations(batch)) {
    const cause = isPaid(batch) ? `gets its raters from ${batch.platform}` : 'is closed';
    throw new DialometerError('refused', `Batch ${batch.id} ${cause}`, {
      remedy: advice`Publish an unpaid one with ${publishSample}.`,
    });
  }
  const invited = names.map((name) => ({ name, token: newSecret() }));
  const stored = await addInvitations(workspace.db, batch.id, invited);
  return {
    batch: batch.id,
    invitations: stored.map(({ name, token }) => ({ name, link: linkOf({ ...batch, token }) })),
  };
}

/** The batches that anyone with the link can join. One published without an address is at `servedAt`. */
export async function openBatches({ db }: Workspace, servedAt: string) {
  return (await listBatches(db))
    .filter((batch) => !isPaid(batch) && batch.state === 'open' && !batch.invitedOnly)
    .map(({ id, token, publicUrl }) => ({
      batch: id,
      link: linkOf({ token, publicUrl: publicUrl === DEFAULT_URL ? servedAt : publicUrl }),
    }));
}
