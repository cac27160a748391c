import { resolve } from 'node:path';
import { advice, option } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { counted } from '@dialometer/core/phrases';
import { hitDocument } from '@dialometer/crowd/form/hit-form';
import { previewDocument } from '@dialometer/crowd/form/preview';
import { writeFileAtomically } from '@dialometer/formats/output/atomic-file';
import { DEFAULT_DIALOGS_PER_HIT } from '../batches/limits.ts';
import { platformNamed } from '../batches/platform-of.ts';
import { type PlanOptions, planBatch } from '../publishing/plan.ts';
import { withSample } from '../publishing/selection.ts';
import { timeHits } from '../publishing/timing.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { hitForms } from './hit-forms.ts';
import { dialogIdsOf, dialogsOfItems } from './items.ts';

export interface HitPreviewOptions extends PlanOptions {
  readonly out: string;
  /** Which of the planned HITs to show, from 1. */
  readonly hit?: number;
  /** One that shows the form itself has all dialogs on one page. The default is `direct`. */
  readonly platform?: string;
}

export interface HitPreview {
  readonly file: string;
  readonly hit: number;
  readonly hits: number;
  /** In the order of the page, which does not tell any of this. */
  readonly dialogs: { id?: string; system?: string; gold: boolean; attentionCheck: boolean }[];
}

/** Writes one of the HITs that publishing would make to a file, as raters would see it. */
export async function previewHit(
  workspace: Workspace,
  options: HitPreviewOptions,
): Promise<HitPreview> {
  const { out, hit = 1, platform = 'direct', dialogsPerHit = DEFAULT_DIALOGS_PER_HIT } = options;
  const planned = withSample(options, hit * dialogsPerHit);
  const plan = await planBatch(workspace, planned);
  const { corpus, questionnaire, hits } = plan;
  const items = hits[hit - 1];
  if (!items) {
    throw new DialometerError('not-found', `The batch would have ${counted(hits.length, 'HIT')}`, {
      remedy: advice`Give ${option('hit')} from 1 to ${hits.length}.`,
    });
  }

  const formOf = await hitForms(workspace, corpus.id, questionnaire);
  const form = await formOf(items);
  const timing = await timeHits(workspace, plan, platform, {});
  const document = platformNamed(workspace, platform).hostedForm
    ? hitDocument(form)
    : previewDocument(form, { ...timing, contact: workspace.settings.ratingPage?.contact });
  const file = resolve(out);
  await writeFileAtomically(file, document);
  const stored = await dialogsOfItems(workspace.db, items);
  const dialogs = items.flatMap(({ gold, attentionCheck, ...item }) =>
    dialogIdsOf(item).map((id) => ({
      id: stored.get(id)?.id,
      system: stored.get(id)?.system,
      gold,
      attentionCheck,
    })),
  );
  return { file, hit, hits: hits.length, dialogs };
}
