import type { Dialog, Turn } from '@dialometer/core/dialog';
import type { FeatureSet } from '../learner.ts';
import { countWords, meanOver } from '../turn-measures.ts';

/** Li et al., Table 2: the dialog and communication view, then the meta-communication view. */
export const LI_VIEWS = [
  [
    'system_turns',
    'user_turns',
    'words_per_user_turn',
    'system_questions',
    'user_questions',
    'speaking_rate',
  ],
  ['dtmf_share', 'barge_ins', 'recognition_confidence', 'help_requests'],
] as const;

/** Recognisers write no question marks, so a user's question is also known by its first word. */
const QUESTION =
  /[?？؟]|^\s*(?:what|when|where|which|who|whose|why|how|is|are|am|was|were|do|does|did|can|could|will|would|should|may|have|has)\b/i;
const QUESTION_MARK = /[?？؟]/;
const HELP = /\bhelp\b/i;

export const liFeatures: FeatureSet = {
  name: 'li',
  version: 1,
  columns: LI_VIEWS.flat(),
  extract({ turns }: Dialog) {
    const system = turns.filter(({ speaker }) => speaker === 'system');
    const user = turns.filter(({ speaker }) => speaker === 'user');
    const values = Float32Array.of(
      system.length,
      user.length,
      meanOver(user, ({ text }) => countWords(text)),
      countMatches(system, QUESTION_MARK),
      countMatches(user, QUESTION),
      meanOver(user, speakingRate),
      countFlags(user, 'dtmf') / user.length,
      countFlags(turns, 'bargeIn'),
      meanOver(user, ({ confidence }) => confidence),
      countMatches(user, HELP),
    );
    return { values };
  },
};

function countMatches(turns: readonly Turn[], pattern: RegExp): number {
  return turns.filter(({ text }) => pattern.test(text)).length;
}

/** NaN where the log never mentions the flag. */
function countFlags(turns: readonly Turn[], flag: 'dtmf' | 'bargeIn'): number {
  const logged = turns.some((turn) => turn[flag] !== undefined);
  return logged ? turns.filter((turn) => turn[flag]).length : Number.NaN;
}

/** Words a second. */
function speakingRate({ text, start, end }: Turn): number | undefined {
  if (start === undefined || end === undefined || end <= start) return undefined;
  return countWords(text) / (end - start);
}
