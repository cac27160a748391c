import { advice, option } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';

export interface ConsentOptions<Preview> {
  /** Shows what would happen, and changes nothing. */
  readonly dryRun?: boolean;
  /** Consent in advance. */
  readonly yes?: boolean;
  /** Asked unless `yes` is set. With neither, the step refuses. */
  readonly confirm?: (preview: Preview) => Promise<boolean>;
}

export async function requireConsent<Preview>(
  { yes, confirm }: ConsentOptions<Preview>,
  preview: Preview,
): Promise<void> {
  if (yes || (await confirm?.(preview))) return;
  throw new DialometerError('refused', 'Not confirmed, so nothing was done', {
    remedy: advice`Run it again and confirm, or look first with ${option('dryRun')}.`,
  });
}
