// What a judge is sent about each dialog, and what that can cost.

import { createHash } from 'node:crypto';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { JudgedItem } from '@dialometer/core/judgement';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { shownDialog } from '@dialometer/crowd/masking/shown-turns';
import { dialogsByRowId } from '@dialometer/store/dialogs';
import type { Judge, JudgeExample } from '@dialometer/store/judging/judges';
import { raterMasker } from '../rating/hit-forms.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type Prompt, promptOf, transcriptOf } from './prompt.ts';

export type JudgeDefinition = Pick<Judge, 'provider' | 'model' | 'guidance' | 'maxTokens'>;

const hashOf = (value: unknown) => createHash('sha256').update(JSON.stringify(value)).digest('hex');

/** Examples enter by their ids, so that a further rating of one does not make a new judge. */
export function digestOf(
  { provider, model, guidance, maxTokens }: JudgeDefinition,
  questionnaire: Questionnaire,
  examples: readonly JudgeExample[],
): string {
  const { instructions, schema } = promptOf(questionnaire, guidance);
  const exampleIds = examples.map(({ dialogId }) => dialogId);
  return hashOf([questionnaire.id, provider, model, maxTokens, instructions, schema, exampleIds]);
}

export type Tokens = Readonly<Record<'input' | 'output', number>>;

/** In dollars for a million tokens. */
export type Prices = Pick<Judge, 'inputPrice' | 'outputPrice'>;

/** In dollars. */
export function costOf({ inputPrice, outputPrice }: Prices, { input, output }: Tokens): number {
  return (input * inputPrice + output * outputPrice) / 1e6;
}

export interface JudgeRequest {
  readonly dialogId: number;
  readonly otherDialogId: number | undefined;
  readonly transcript: string;
  /** The same for the same text and judge. */
  readonly hash: string;
  readonly likely: Tokens;
  /** An upper bound, since no token is shorter than a byte. */
  readonly most: Tokens;
}

export interface Requests {
  readonly prompt: Prompt;
  readonly maxTokens: number;
  /** In the order of the items, without those whose dialogs have been removed. */
  about(items: readonly JudgedItem[]): Promise<JudgeRequest[]>;
}

const BYTES_PER_TOKEN = 3.7;
const TEMPLATE_TOKENS = 100;
const TOKENS_PER_ANSWER = 45;
/** A reasoning model's thoughts count against the limit. */
const DEFAULT_LIMIT = { thinking: 1000, perAnswer: 100 };

export async function requestsTo(
  workspace: Workspace,
  judge: JudgeDefinition & Pick<Judge, 'corpusId' | 'digest'>,
  questionnaire: Questionnaire,
  examples: readonly JudgeExample[],
): Promise<Requests> {
  const masker = await raterMasker(workspace, judge.corpusId);
  async function transcripts(items: readonly JudgedItem[]) {
    const dialogs = await dialogsByRowId(workspace.db, [...new Set(items.flat())]);
    const shown = new Map<number, string>();
    for (const dialog of dialogs) {
      const { turns } = shownDialog(dialog, masker, { instructions: true });
      shown.set(dialog.rowId, transcriptOf(turns));
      // Masking takes a while, and a reply that waits for it holds up the next call.
      await yieldToEvents();
    }
    return items.flatMap((item) => {
      const [dialogId, otherDialogId] = typeof item === 'number' ? [item] : item;
      const [a, b] = [item].flat().map((id) => shown.get(id));
      if (!a || (otherDialogId !== undefined && !b)) return [];
      return { dialogId, otherDialogId, transcript: b ? `{"a": ${a},\n"b": ${b}}` : a };
    });
  }

  const answersOf = new Map(examples.map(({ dialogId, answers }) => [dialogId, answers]));
  const shown = (await transcripts([...answersOf.keys()])).map(({ dialogId, transcript }) => ({
    transcript,
    answers: answersOf.get(dialogId) ?? {},
  }));
  const prompt = promptOf(questionnaire, judge.guidance, shown);
  const promptBytes = Buffer.byteLength(prompt.instructions + JSON.stringify(prompt.schema));
  const answers = prompt.questions.length;
  const maxTokens = judge.maxTokens ?? DEFAULT_LIMIT.thinking + DEFAULT_LIMIT.perAnswer * answers;

  async function about(items: readonly JudgedItem[]): Promise<JudgeRequest[]> {
    return (await transcripts(items)).map(({ transcript, ...ids }) => {
      const bytes = promptBytes + Buffer.byteLength(transcript);
      return {
        ...ids,
        transcript,
        hash: hashOf([judge.digest, transcript]),
        likely: { input: bytes / BYTES_PER_TOKEN, output: TOKENS_PER_ANSWER * answers },
        most: { input: bytes + TEMPLATE_TOKENS, output: maxTokens },
      };
    });
  }
  return { prompt, maxTokens, about };
}
