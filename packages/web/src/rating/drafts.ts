/**
 * Keeps answers that are not yet sent across a reload or a closed tab. The page works without it.
 *
 * - A draft is dropped once the server has other answers than those that it began from, and at the
 *   end of the work.
 * - A change to saved answers is sent as the rater leaves, so that the Forward button keeps it.
 * - A page that comes back from the browser's memory is loaded again, as it may be out of date.
 */
export const draftScript = `{
addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
const form = document.querySelector('.step form');
const prefix = 'draft ' + location.pathname + ' ';
if (form) {
  const key = prefix + form.elements.step.value;
  const answers = () => new URLSearchParams(new FormData(form));
  const sent = String(answers());
  let isSending = false;
  addEventListener('pagehide', () => {
    const isChanged = 'saved' in form.dataset && String(answers()) !== sent;
    if (isChanged && !isSending) navigator.sendBeacon(location.href, answers());
  });
  form.addEventListener('submit', (event) => setTimeout(() => { isSending = !event.defaultPrevented; }));
  form.addEventListener('input', () => {
    isSending = false;
    localStorage[key] = JSON.stringify([sent, String(answers())]);
  });
  const [base, draft] = JSON.parse(localStorage[key] ?? '[]');
  if (base === sent) {
    const kept = new URLSearchParams(draft);
    for (const [name, value] of kept) form.elements[name].value = value;
    for (const box of form.querySelectorAll('[type=checkbox]')) box.checked = kept.has(box.name);
  }
} else if (document.querySelector('.facts')) {
  for (const key of Object.keys(localStorage)) if (key.startsWith(prefix)) localStorage.removeItem(key);
}
}`;
