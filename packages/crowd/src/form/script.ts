import { DECIMAL, MAX_TEXT_LENGTH } from './answers.ts';

/**
 * The form works without it. It lets digits answer, keeps the arrow keys for reading, and shows a
 * missed question with its wording. It goes into every MTurk HIT, so it holds no comments.
 *
 * `event.code` finds the digits of a French keyboard, which would otherwise need Shift.
 */
export const formScript = `{
const shown = () => [...document.querySelectorAll('.question')].filter((q) => q.offsetParent);
const questionOf = (part) => part.closest('.question') ?? document.getElementById(part.name);
const controlsOf = (q) => [...new Set([...q.querySelectorAll('input,textarea'), ...document.getElementsByName(q.id)])];
const controlOf = (q) => controlsOf(q).find((c) => c.checked) ?? controlsOf(q)[0];
const buttonOf = (q) => q.closest('form').querySelector('button');
const isFaulty = (q) => {
  const { type, value, checked, dataset } = controlOf(q);
  if (type === 'radio') return !checked;
  if (type === 'checkbox') return false;
  if (type === 'textarea') return value.trim().length > ${MAX_TEXT_LENGTH};
  const text = value.normalize('NFKC').trim();
  const number = Number(text.replace(',', '.'));
  return !(${DECIMAL}.test(text) && number >= dataset.min && number <= dataset.max);
};
const mark = (q) => !(q.querySelector('.fault').hidden = !isFaulty(q));
const goTo = (q) => {
  controlOf(q).focus({ preventScroll: true });
  q.scrollIntoView({ block: 'nearest' });
};
const goPast = (q) => {
  const all = shown();
  const next = all.slice(all.indexOf(q) + 1).find((q) => controlOf(q).type !== 'textarea') ?? all.find(isFaulty);
  if (next) goTo(next);
  else buttonOf(q)?.focus({ preventScroll: true });
};
const count = (box) => {
  box.nextElementSibling.textContent = box.value && box.value.trim().length + ' / ${MAX_TEXT_LENGTH}';
};

document.documentElement.classList.add('keys');
for (const form of document.forms) form.noValidate = true;
document.querySelectorAll('textarea').forEach(count);

addEventListener('input', ({ target }) => {
  const q = questionOf(target);
  if (target.type === 'textarea') count(target);
  if (target.type !== 'text' || !isFaulty(q)) mark(q);
});

addEventListener('submit', (event) => {
  const [first] = shown().filter(mark);
  if (!first) return;
  event.preventDefault();
  goTo(first);
});

addEventListener('keydown', (event) => {
  const { target, key, code } = event;
  const all = shown();
  if (!all.length || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target.matches('textarea,audio')) return;
  const focused = questionOf(target);
  const isAdrift = target === document.body;
  const current = focused ?? all.find(isFaulty) ?? (isAdrift ? all[0] : undefined);
  const lines = { ArrowUp: -3, ArrowDown: 3, PageUp: -24, PageDown: 24 }[key];
  const digit = /^Digit/.test(code) ? code.at(-1) : key.toUpperCase();
  const option = current && controlsOf(current).map((c) => c.parentNode).find((o) => o.dataset.key === digit);
  if (event.repeat && (key === 'Enter' || option)) return event.preventDefault();

  if (lines && focused) scrollBy(0, (lines * innerHeight) / 30);
  else if (key === 'Tab' && isAdrift && !event.shiftKey) goTo(current);
  else if (key === 'Enter' && target.type === 'text') mark(focused) || goPast(focused);
  else if (key === 'Enter' && (focused || isAdrift)) buttonOf(current)?.click();
  else if (option) {
    option.control.click();
    if (option.control.type === 'radio') goPast(current);
  } else {
    if (current && !focused && /^\\d$/.test(digit)) goTo(current);
    return;
  }
  event.preventDefault();
});
}`;
