import { increment } from '@dialometer/core/collections';
import type { Dialog } from '@dialometer/core/dialog';
import { type Reporter, silentReporter } from '@dialometer/core/reporter';
import type { CanonicalDialog } from '@dialometer/formats/dialogs/canonical';
import { Spool } from '@dialometer/formats/dialogs/spool';
import type { Version } from '@dialometer/formats/dialogs/versions';
import type { Found, Reading } from '@dialometer/formats/input/read-files';
import { liFeatures } from '@dialometer/ssl/li/features';
import { standaloneQuestionnaire } from '../scope/load-questionnaire.ts';
import type { Workspace } from '../workspace/workspace.ts';
import {
  checkedDialogs,
  type DialogCounts,
  type ImportDialogsOptions,
  storeDialogs,
} from './import-dialogs.ts';
import { type InputReport, nothingFound, reportOn, startReading } from './input.ts';
import { LoggedValues } from './logged-values.ts';
import { Versions } from './returning-dialogs.ts';

export interface DialogPreview extends InputReport {
  readonly dialogs: number;
  readonly turns: number;
  readonly systems: { system: string; dialogs: number }[];
  /** The first dialog, as it would be stored. */
  readonly sample: Dialog;
  /** Li's ten features, each with the share of dialogs that supply it. */
  readonly features: { feature: string; share: number }[];
  /** With a workspace: what the import would do there. */
  readonly outcome?: DialogCounts & { readonly corpus: string };
}

/**
 * Reads and checks logs as `importDialogs` does, and keeps nothing. Without a workspace, it checks
 * them as for an empty one, and needs no database.
 */
export async function previewDialogs(
  options: ImportDialogsOptions,
  reporter: Reporter = silentReporter,
  workspace?: Workspace,
): Promise<DialogPreview> {
  const readers = [...(options.readers ?? []), ...(workspace?.extensions.readers ?? [])];
  const reading = startReading({ ...options, readers, dryRun: true }, reporter);
  const systems = new Map<string, number>();
  const features = liFeatures.columns.map((feature) => ({ feature, supplied: 0 }));
  let [dialogs, turns] = [0, 0];
  let sample: Dialog | undefined;
  async function* counted() {
    for await (const found of checkedDialogs(reading)) {
      const { dialog } = found.item;
      sample ??= dialog;
      dialogs++;
      turns += dialog.turns.length;
      increment(systems, dialog.system);
      const { values } = liFeatures.extract(dialog);
      for (const [index, feature] of features.entries())
        if (!Number.isNaN(values[index])) feature.supplied++;
      yield found;
    }
  }
  const outcome = workspace && (await storeDialogs(workspace, counted(), reading));
  if (!workspace) await checkTogether(counted(), reading);
  if (!sample) throw nothingFound('dialogs', reading);
  return {
    dialogs,
    turns,
    systems: Array.from(systems, ([system, dialogs]) => ({ system, dialogs })),
    sample,
    features: features.map(({ feature, supplied }) => ({ feature, share: supplied / dialogs })),
    ...(outcome && { outcome }),
    ...reportOn(reading),
  };
}

/** The checks of an import's last transaction. */
async function checkTogether(
  dialogs: AsyncIterable<Found<CanonicalDialog>>,
  { log, questionnaire }: ImportDialogsOptions & Reading,
): Promise<void> {
  const spool = new Spool<Found<Omit<Version, 'digest'> & { digest: string }>>();
  const logged = new LoggedValues();
  const [ids, repeated] = [new Set<string>(), new Map<string, Versions | undefined>()];
  try {
    for await (const found of dialogs) {
      const { dialog, digest, isUnnamed, isExcerpt, otherUsers } = found.item;
      logged.add(found);
      if (isUnnamed) continue;
      if (ids.has(dialog.id)) repeated.set(dialog.id, undefined);
      ids.add(dialog.id);
      spool.add({
        ...found,
        item: { dialog, digest: digest.toString('hex'), isExcerpt, otherUsers },
      });
    }
    for (const { item, place } of repeated.size > 0 ? spool.items() : []) {
      if (!repeated.has(item.dialog.id)) continue;
      const version = { ...item, digest: Buffer.from(item.digest, 'hex') };
      const versions = repeated.get(item.dialog.id);
      if (versions) versions.take({ item: version, place });
      else repeated.set(item.dialog.id, new Versions(version, log));
    }
  } finally {
    spool.close();
  }
  logged.check(await standaloneQuestionnaire(logged.hasRatings ? questionnaire : undefined), log);
}
