import type { Markup } from '@dialometer/core/html';
import type { IntervalQuestion, Option } from '@dialometer/core/questionnaire';
import { html } from 'hono/html';
import { type FormAnswers, MAX_TEXT_LENGTH, type Posted } from './answers.ts';
import type { Field } from './fields.ts';

/** A form that came back incomplete is shown again as the rater left it. */
export interface FaultyForm {
  readonly posted: Posted;
  readonly problems: FormAnswers['problems'];
}

const MOST_BUTTONS = 11;
/** Longer labels, or more of them, do not fit side by side. */
const ROW = { options: 5, labelLength: 26, wordLength: 12 };

export function questions(fields: readonly Field[], faultyForm?: FaultyForm): Markup {
  return html`${fields.map((field) =>
    question(field, faultyForm?.posted[field.name], faultyForm?.problems.has(field.name) ?? false),
  )}`;
}

function question(field: Field, given: string | undefined, faulty: boolean): Markup {
  const { name, question } = field;
  const note = (text: string) => faulty && html`<p class="fault" id="${name}-fault">${text}</p>`;
  const described = faulty && html` aria-describedby="${name}-fault"`;

  if (question.type === 'text') {
    return html`<div class="question" id="${name}-question">
<label class="prompt" for="${name}" dir="auto">${question.prompt} <span class="aside">(optional)</span></label>
${note(`Use at most ${MAX_TEXT_LENGTH} characters.`)}
<textarea id="${name}" name="${name}" rows="3" maxlength="${MAX_TEXT_LENGTH}" dir="auto"${described}>${given}</textarea>
</div>`;
  }

  if (question.type === 'interval' && !fitsButtons(question)) {
    const { min, max } = question;
    return html`<div class="question" id="${name}-question">
<label class="prompt" for="${name}" dir="auto">${question.prompt} <span class="aside">(${min} to ${max})</span></label>
${note(`Enter a number from ${min} to ${max}.`)}
<input type="number" id="${name}" name="${name}" min="${min}" max="${max}" step="any" value="${given}" required${described}>
</div>`;
  }

  const options = question.type === 'interval' ? wholeNumbers(question) : question.options;
  return html`<fieldset class="question" id="${name}-question"${described}>
<legend class="prompt" dir="auto">${question.prompt}</legend>
${note('Choose an answer.')}
<div class="options ${layoutOf(options)}">${options.map(
    ({ value, label }) =>
      html`<label class="option"><input type="radio" name="${name}" value="${value}" required${given === `${value}` && ' checked'}><span dir="auto">${label}</span></label>`,
  )}</div>
</fieldset>`;
}

function fitsButtons({ min, max }: IntervalQuestion): boolean {
  // From 0 to 1 means a fraction, and not two choices.
  return (
    Number.isInteger(min) && Number.isInteger(max) && max - min > 1 && max - min < MOST_BUTTONS
  );
}

function wholeNumbers({ min, max }: IntervalQuestion): Option[] {
  return Array.from({ length: max - min + 1 }, (_, step) => ({
    value: min + step,
    label: `${min + step}`,
  }));
}

function layoutOf(options: readonly Option[]): 'figures' | 'row' | 'list' {
  if (options.every(({ label }) => label.length <= 3)) return 'figures';
  const fits = ({ label }: Option) =>
    label.length <= ROW.labelLength &&
    label.split(' ').every((word) => word.length <= ROW.wordLength);
  return options.length <= ROW.options && options.every(fits) ? 'row' : 'list';
}
