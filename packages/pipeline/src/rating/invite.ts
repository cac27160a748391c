import { DialometerError, invalid } from '@dialometer/core/error';
import type { Batch } from '@dialometer/store/batches/batches';
import { addInvitations } from '@dialometer/store/rating/invitations';
import { type BatchOptions, chooseBatch } from '../batches/choose-batch.ts';
import { linkOf } from '../batches/link.ts';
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
  const takesInvitations = ({ platform, state }: Batch) =>
    platform === 'direct' && state === 'open';
  const batch = await chooseBatch(workspace, options, takesInvitations);
  if (!takesInvitations(batch)) {
    const cause =
      batch.platform === 'direct' ? 'is closed' : `gets its raters from ${batch.platform}`;
    throw new DialometerError('refused', `Batch ${batch.id} ${cause}`, {
      remedy: 'Publish one with hits:publish --platform direct.',
    });
  }
  const invited = names.map((name) => ({ name, token: newSecret() }));
  const stored = await addInvitations(workspace.db, batch.id, invited);
  return {
    batch: batch.id,
    invitations: stored.map(({ name, token }) => ({ name, link: linkOf({ ...batch, token }) })),
  };
}
