import { html, raw } from 'hono/html';
import { type CardContext, endingPage, type Welcome, welcomePage } from './card-pages.ts';
import { type HitForm, localisedPage } from './hit-form.ts';
import { pageStyles } from './page-styles.ts';
import { formScript } from './script.ts';
import { stepPage } from './step-page.ts';

/** Shows the page that the address names, and at first the welcome. */
const previewStyles = `${pageStyles}
.page{scroll-margin:100vh}
.page:not(:has(:target),:target),body:has(:target) #welcome{display:none}`;

/** With the script, the answers stay in the file, so that Back shows them as `serve` would. */
const previewScript = `
addEventListener('submit', (event) => {
  if (event.defaultPrevented) return;
  event.preventDefault();
  document.activeElement.blur();
  location.hash = event.target.getAttribute('action');
});`;

/** Every page of a HIT in one file, which can be worked through and stores nothing. */
export function previewDocument(
  { questionnaire, sheets }: HitForm,
  details: Pick<Welcome, 'estimatedSeconds' | 'allowedSeconds'> & Pick<CardContext, 'contact'>,
): string {
  const addressOf = (step: number) => `#page-${step + 1}`;
  const formTo = (step: number) => html`action="${addressOf(step)}"`;
  const steps = sheets.length;
  const context = { ...details, questionnaire };
  const welcome = welcomePage({ ...context, dialogs: steps, progress: 'new' }, formTo(0));
  const pages = [
    ...sheets.map((sheet, step) =>
      stepPage(
        { questionnaire, step, steps, sheet, secondsLeft: details.allowedSeconds },
        { form: formTo(step + 1), addressOf },
      ),
    ),
    endingPage(
      { ...context, answered: steps, counted: true, reference: 0, exit: {}, left: 0 },
      formTo(0),
    ),
  ];
  const body = html`<div id="welcome">${welcome.body}</div>
${pages.map(({ body }, index) => html`<div class="page" id="page-${index + 1}">${body}</div>`)}
<script>${raw(formScript + previewScript)}</script>`;
  return `${localisedPage(questionnaire, welcome.title, body, previewStyles)}`;
}
