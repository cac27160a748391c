import type { Markup } from '@dialometer/core/html';
import { DEFAULT_LANGUAGE, type Localised, pageText } from '@dialometer/core/page-texts';
import {
  type IntervalQuestion,
  isScaled,
  NO_TURN,
  type Option,
  type Question,
} from '@dialometer/core/questionnaire';
import { html } from 'hono/html';
import { boxName, type FormAnswers, MAX_TEXT_LENGTH, type Posted } from './answers.ts';
import type { Field } from './fields.ts';

/** What a form holds when it is shown again: saved answers, or ones that were refused. */
export interface FormState {
  readonly posted: Posted;
  readonly problems?: FormAnswers['problems'];
}

/** One field as it is shown. */
interface Control {
  readonly name: string;
  readonly value: string | undefined;
  readonly localised: Localised;
  readonly autofocus: string;
  /** The prompt, with a hint and with what to say if the answer will not do. */
  wording(hint: string | undefined, fault: string): Markup;
}

const KEYS = [...'123456789X'];
const MOST_BUTTONS = 11;
/** Longer labels, or more of them, do not fit side by side. */
const ROW = { options: 5, labelLength: 26, wordLength: 12 };

export function questions(
  fields: readonly Field[],
  localised: Localised,
  { posted, problems }: FormState = { posted: {} },
): Markup {
  const [firstFaulty] = problems?.keys() ?? [];
  return html`${fields.map(({ name, question }) => {
    const control: Control = {
      name,
      value: posted[name],
      localised,
      autofocus: name === firstFaulty ? ' autofocus' : '',
      // As part of the label, a fault is seen and read out together with its question.
      wording: (hint, fault) =>
        html`${question.prompt}${hint && html` <span class="aside">(${hint})</span>`}<span class="fault"${!problems?.has(name) && ' hidden'}> ${fault}</span>`,
    };
    if (question.type === 'text') {
      return question.options ? tickBoxes(question.options, posted, control) : textBox(control);
    }
    if (question.type === 'pointer') return pointer(control);
    if (question.type === 'preference') return buttons(question, sides(localised), control);
    if (question.type !== 'interval') return buttons(question, question.options, control);
    return fitsButtons(question)
      ? buttons(question, wholeNumbers(question), control)
      : numberField(question, control);
  })}`;
}

/** It has no `maxlength`, which would cut a pasted text in silence. */
function textBox({ name, value, localised, autofocus, wording }: Control): Markup {
  const limit = { max: MAX_TEXT_LENGTH.toLocaleString(localised.language ?? DEFAULT_LANGUAGE) };
  return html`<div class="question">
<label class="prompt" for="${name}" dir="auto">${wording(pageText(localised, 'optionalText', limit), pageText(localised, 'shortenText', limit))}</label>
<textarea id="${name}" name="${name}" rows="2" dir="auto"${autofocus}>${value}</textarea><span class="count aside" aria-hidden="true"></span>
</div>`;
}

function tickBoxes(options: readonly Option[], posted: Posted, control: Control): Markup {
  const { name, localised, wording } = control;
  const keys = keysOf(options);
  return html`<fieldset class="question" id="${name}">
<legend class="prompt" dir="auto">${wording(pageText(localised, 'tickAny'), '')}</legend>
<div class="options list">${options.map(
    ({ label }, at) =>
      html`<label class="option" data-key="${keys[at]}"><input type="checkbox" name="${boxName(name, at)}"${posted[boxName(name, at)] && ' checked'}><span dir="auto">${label}</span></label>`,
  )}</div>
</fieldset>`;
}

/** A text field: `type="number"` follows the mouse wheel, and drops a decimal comma. */
function numberField(question: IntervalQuestion, control: Control): Markup {
  const { name, value, localised, autofocus, wording } = control;
  const { min, max } = question;
  const hint = [pageText(localised, 'range', { min, max }), endsOf(question, localised)];
  // A phone's keypad for decimals has no minus sign.
  const keypad = min < 0 ? 'text' : 'decimal';
  return html`<div class="question">
<label class="prompt" for="${name}" dir="auto">${wording(hint.filter(Boolean).join('; '), pageText(localised, 'enterNumber', { min, max }))}</label>
<input type="text" inputmode="${keypad}" id="${name}" name="${name}" data-min="${min}" data-max="${max}" value="${value}" required${autofocus}>
</div>`;
}

function sides(localised: Localised): Option[] {
  return [
    { value: 'a', label: pageText(localised, 'side', { side: 'A' }) },
    { value: 'tie', label: pageText(localised, 'tie') },
    { value: 'b', label: pageText(localised, 'side', { side: 'B' }) },
  ];
}

/** Its other options stand under the replies. */
function pointer({ name, value, localised, autofocus, wording }: Control): Markup {
  const none = { value: NO_TURN, label: pageText(localised, 'pointNowhere') };
  return html`<fieldset class="question" id="${name}">
<legend class="prompt" dir="auto">${wording(pageText(localised, 'pointHint'), pageText(localised, 'chooseAnswer'))}</legend>
<div class="options list">${radio(name, none, '0', value, autofocus)}</div>
</fieldset>`;
}

/** The option of a pointer that names this turn, if it has one. Several are told apart by their prompts. */
export function pointerOption(
  { name, question, replies = [] }: Field,
  turn: number,
  label: string | undefined,
  state: FormState | undefined,
): Markup | undefined {
  const at = replies.indexOf(turn);
  if (at < 0) return undefined;
  return radio(
    name,
    { value: turn, label: label ?? question.prompt },
    KEYS[at],
    state?.posted[name],
  );
}

function radio(
  name: string,
  { value, label }: Option,
  key?: string,
  chosen?: string,
  autofocus = '',
): Markup {
  return html`<label class="option${key === label && ' own'}" data-key="${key}"><input${autofocus} type="radio" name="${name}" value="${value}" required${chosen === `${value}` && ' checked'}><span dir="auto">${label}</span></label>`;
}

function buttons(question: Question, options: readonly Option[], control: Control): Markup {
  const { name, value: chosen, localised, autofocus, wording } = control;
  const areNumbers = options.every(({ label, value }) => label === `${value}`);
  const keys = keysOf(options);
  return html`<fieldset class="question" id="${name}">
<legend class="prompt" dir="auto">${wording(areNumbers ? endsOf(question, localised) : undefined, pageText(localised, 'chooseAnswer'))}</legend>
<div class="options ${layoutOf(options)}">${options.map((option, at) =>
    radio(name, option, keys[at], chosen, at === 0 ? autofocus : ''),
  )}</div>
</fieldset>`;
}

/** What the ends of a scale of bare numbers mean, as far as the question says. */
function endsOf(question: Question, localised: Localised): string | undefined {
  if (!isScaled(question)) return undefined;
  if (question.type === 'interval' && (question.minLabel ?? question.maxLabel)) {
    const { min, max, minLabel, maxLabel } = question;
    const ends = [minLabel && `${min} = ${minLabel}`, maxLabel && `${max} = ${maxLabel}`];
    return ends.filter(Boolean).join(', ');
  }
  if (question.goodUpTo !== undefined) return pageText(localised, 'lowerIsBetter');
  return question.goodFrom === undefined ? undefined : pageText(localised, 'higherIsBetter');
}

/** Options that show numbers are chosen by those, with X for 10. Others go by their position. */
function keysOf(options: readonly Option[]): (string | undefined)[] {
  const shown = options.map(({ label }) => /^(10|\d)(?![.,]?\d)/.exec(label)?.[0]);
  if (shown.every(Boolean) && new Set(shown).size === shown.length) {
    return shown.map((number) => (number === '10' ? 'X' : number));
  }
  return KEYS;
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
