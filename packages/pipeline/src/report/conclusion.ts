import { groupBy, sumOf } from '@dialometer/core/collections';
import { counted, percent } from '@dialometer/core/phrases';
import type { Estimate } from '@dialometer/core/statistic';
import { type Measure, measureOf } from '../scores/measure.ts';
import type { SliceScore, SystemScore, SystemScores } from '../scores/system-scores.ts';
import { hasInterval, leadsOf, ranked, type SystemLead } from './ranking.ts';
import { alertLines, rangeText } from './score-text.ts';

/** What the scores come to, in words. It claims no more than the intervals allow. */
export interface Conclusion {
  readonly headline: string;
  readonly detail: string;
}

/** With an interval over this part of the range, one figure in a headline would mislead. */
const TOO_WIDE = 0.4;

const MOST_ALERTS = 2;

type Measured = SystemScore & Estimate;
/** Best first. */
type Contenders = readonly [Measured, Measured, ...Measured[]];

export function conclusionOf(scores: SystemScores): Conclusion {
  const measure = measureOf(scores);
  const measured = withIntervals(ranked(scores), measure);
  const [leader, second, ...rest] = measured;
  if (!leader) return withoutInterval(scores, measure);

  const later = sumOf(measured, ({ unreached }) => unreached);
  const { waiting } = scores.overall;
  const unmeasured = scores.systems.length - measured.length;
  const { headline, detail } = second
    ? compared(scores, [leader, second, ...rest], measure)
    : alone(scores, leader, measure);
  const sentences = [
    ...alertLines(scores).slice(-MOST_ALERTS),
    detail,
    sliceRemark(scores, leader.system, measure),
    waiting > 0 &&
      `This is without ${counted(waiting, 'drawn dialog')} whose ratings are not in yet.`,
    later > 0 &&
      `This leaves out ${counted(later, 'dialog')} that no rated sample has reached yet.`,
    unmeasured > 0 && `${counted(unmeasured, 'other system')} cannot be compared yet.`,
  ];
  return { headline, detail: sentences.filter(Boolean).join(' ') };
}

function withIntervals<Scored extends SystemScore | SliceScore>(
  scores: readonly Scored[],
  { of }: Measure,
): (Scored & Estimate)[] {
  return scores.flatMap((score) => {
    const figure = of(score);
    return hasInterval(figure) ? { ...score, ...figure } : [];
  });
}

function withoutInterval(scores: SystemScores, measure: Measure): Conclusion {
  if (!scores.scale) {
    return {
      headline: 'This question gives no score.',
      detail: 'Its answers are not numbers. What raters chose, and how well they agree, is below.',
    };
  }
  const guess = measure.of(scores.overall).estimate;
  const { waiting, sampled } = scores.overall;
  const remedy =
    waiting > 0 && sampled === 0
      ? `The random sample has ${counted(waiting, 'dialog')}, whose ratings count once they are in.`
      : 'A score with an interval needs ratings of a random sample of all the dialogs.';
  if (guess === null) return { headline: 'There is no score yet.', detail: remedy };
  return {
    headline: 'So far there is only a guess.',
    detail: `It puts the ${measure.name.toLowerCase()} at ${measure.write(guess)}, and could be far off. ${remedy}`,
  };
}

function alone(scores: SystemScores, score: Measured, measure: Measure): Conclusion {
  const { write } = measure;
  const whose = scores.systems.length > 1 ? `${score.system}’s` : 'the';
  const stating = (figure: string) =>
    measure.isShare
      ? `${figure.charAt(0).toUpperCase()}${figure.slice(1)} of ${whose} ${measure.items} are ${measure.quality}.`
      : `The mean rating of ${whose} ${measure.items} is ${figure}.`;
  const between = `between ${write(score.low)} and ${write(score.high)}`;
  const sure = `${percent(scores.confidence)} confidence`;
  const grounds = `going by ${counted(score.sampled, 'rated dialog')}`;
  return score.high - score.low > TOO_WIDE * (measure.max - measure.min)
    ? {
        headline: stating(between),
        detail: `That is all that can be said with ${sure}, ${grounds}.`,
      }
    : {
        headline: stating(`about ${write(score.estimate)}`),
        detail: `With ${sure} it is ${between}, ${grounds}.`,
      };
}

function compared(scores: SystemScores, measured: Contenders, measure: Measure): Conclusion {
  const [leader, second] = measured;
  const leads = leadsOf(scores).filter(({ ahead }) => ahead === leader.system);
  const closest = leads.find(({ behind }) => behind === second.system);
  const { write } = measure;
  const figures = measure.isShare
    ? `For ${leader.system}, about ${write(leader.estimate)} of ${measure.items} are ${measure.quality}`
    : `The mean rating of ${leader.system} is about ${write(leader.estimate)}`;
  const doubt = closest
    ? margin(closest, scores.confidence, measure)
    : `Their intervals are ${rangeText(leader, write)} and ${rangeText(second, write)}.`;
  const detail = `${figures}, against ${write(second.estimate)} for ${second.system}.`;
  const isConfounded = scores.differences.some(
    ({ system, baseline, meanRating }) =>
      meanRating.low === null && [system, baseline].includes(leader.system),
  );
  if (isConfounded) {
    return {
      headline: 'These ratings cannot tell the systems from their raters.',
      detail: `${detail} But different people rated the systems, and some may be harsher than others.`,
    };
  }
  return { headline: standing(measured, leads), detail: `${detail} ${doubt}` };
}

function standing(measured: Contenders, leads: SystemLead[]): string {
  const [first, second] = measured.map(({ system }) => system);
  const others = measured.length - 1;
  const beaten = leads.filter(({ clear }) => clear).length;
  const all = counted(measured.length, 'system');
  const undecided = `These ratings do not show which of ${all} is best.`;
  // Among very many systems, not every pair is compared.
  if (leads.length < others) {
    const hasRival = measured.slice(1).some(({ high }) => high > measured[0].low);
    return hasRival ? undecided : `${first} has the highest estimate of ${all}.`;
  }
  if (beaten === others) {
    return others === 1 ? `${first} is better than ${second}.` : `${first} is the best of ${all}.`;
  }
  if (beaten > 0)
    return `${first} leads, but is clearly better than only ${beaten} of ${others} others.`;
  return others === 1 ? `These ratings cannot tell ${first} and ${second} apart.` : undecided;
}

function margin(
  { lead, clear, ahead, behind }: SystemLead,
  confidence: number,
  measure: Measure,
): string {
  const { writeGap, gapUnit } = measure;
  const sure = `With ${percent(confidence)} confidence`;
  return clear
    ? `${sure}, the lead is between ${writeGap(lead.low)} and ${writeGap(lead.high)} ${gapUnit}.`
    : `${sure}, the gap is anywhere from ${writeGap(lead.high)} ${gapUnit} in favour of ${ahead} to ${writeGap(-lead.low)} in favour of ${behind}.`;
}

/** Where a rival beats the leader or else where it is weakest, if the intervals do not overlap. */
function sliceRemark(scores: SystemScores, leader: string, measure: Measure): string | undefined {
  const slices = withIntervals(scores.slices, measure).filter(({ value }) => value !== null);
  const where = ({ field, value }: SliceScore) => `where ${field} is “${value}”`;
  const ownName = scores.systems.length > 1 ? leader : null;
  const own = slices.filter(({ system }) => system === ownName);
  const rivals = groupBy(slices, where);
  for (const slice of own) {
    const rival = rivals.get(where(slice))?.find(({ system, low }) => system && low > slice.high);
    if (rival) return `But ${rival.system} is ahead ${where(slice)}.`;
  }
  const [weakest] = own.toSorted((a, b) => a.estimate - b.estimate);
  if (!weakest || !own.some(({ field, low }) => field === weakest.field && low > weakest.high))
    return undefined;
  return `${ownName ?? 'It'} does worst ${where(weakest)} (${measure.write(weakest.estimate)}).`;
}
