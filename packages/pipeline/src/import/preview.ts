import type { Dialog } from '@dialometer/core/dialog';
import { type Reporter, silentReporter } from '@dialometer/core/reporter';
import { liFeatures } from '@dialometer/ssl/li/features';
import { checkedDialogs, type DialogInput } from './checked-dialogs.ts';
import { type InputReport, nothingFound, reportOn, startReading } from './input.ts';

export interface DialogPreview extends InputReport {
  readonly dialogs: number;
  readonly turns: number;
  readonly systems: { system: string; dialogs: number }[];
  /** The first dialog, as it would be stored. */
  readonly sample: Dialog;
  /** Li's ten features, each with the share of dialogs that supply it. */
  readonly features: { feature: string; share: number }[];
}

/** Reads and checks logs as `importDialogs` does, without a database. */
export async function previewDialogs(
  options: DialogInput,
  reporter: Reporter = silentReporter,
): Promise<DialogPreview> {
  const reading = startReading(options, reporter);
  const systems = new Map<string, number>();
  const features = liFeatures.columns.map((feature) => ({ feature, supplied: 0 }));
  let [dialogs, turns] = [0, 0];
  let sample: Dialog | undefined;
  for await (const { item } of checkedDialogs(reading)) {
    const { dialog } = item;
    sample ??= dialog;
    dialogs++;
    turns += dialog.turns.length;
    systems.set(dialog.system, (systems.get(dialog.system) ?? 0) + 1);
    const { values } = liFeatures.extract(dialog);
    for (const [index, feature] of features.entries())
      if (!Number.isNaN(values[index])) feature.supplied++;
  }
  if (!sample) throw nothingFound('dialogs', reading);
  return {
    dialogs,
    turns,
    systems: Array.from(systems, ([system, dialogs]) => ({ system, dialogs })),
    sample,
    features: features.map(({ feature, supplied }) => ({ feature, share: supplied / dialogs })),
    ...reportOn(reading),
  };
}
