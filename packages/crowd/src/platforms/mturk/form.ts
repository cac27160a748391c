import { html, raw } from 'hono/html';
import { type HitForm, hitDocument } from '../../form/hit-form.ts';
import { htmlQuestion } from './documents.ts';

const LIVE = 'https://www.mturk.com';
const SANDBOX = 'https://workersandbox.mturk.com';

// MTurk names the assignment in the frame's address. `turkSubmitTo` is untrusted, so it only
// chooses between the two known hosts.
const script = `
const query = new URLSearchParams(location.search);
const form = document.forms[0];
const id = query.get('assignmentId');
form.elements.assignmentId.value = id;
if (query.get('turkSubmitTo')?.startsWith('${SANDBOX}')) form.action = '${SANDBOX}/mturk/externalSubmit';
if (id === 'ASSIGNMENT_ID_NOT_AVAILABLE') {
  Object.assign(form.querySelector('button'), { disabled: true, textContent: 'Accept the HIT to answer' });
}
`;

/** The HTML of an HTMLQuestion. Users' text is escaped, so it never holds `]]>`. */
export function mturkForm(form: HitForm): string {
  return hitDocument(
    form,
    (sheets) => html`<form method="post" action="${LIVE}/mturk/externalSubmit">
<input type="hidden" name="assignmentId" value="">${sheets}
<p class="actions"><button>Submit</button></p>
</form>
<script>${raw(script)}</script>`,
  );
}

/** The HIT as MTurk takes it. */
export function questionOf(form: HitForm): string {
  return htmlQuestion(mturkForm(form));
}
