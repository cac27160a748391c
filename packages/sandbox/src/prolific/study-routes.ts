import {
  type Filter,
  found,
  newId,
  refusal,
  type Study,
  type StudyDraft,
  withFee,
} from './account.ts';
import { bodyWith, pageOf, positive, type Routes, text } from './wire.ts';

/** Part of Prolific's catalogue. Keys are arbitrary, so a client has to look them up. */
export const FILTERS: { filter_id: string; type: string; choices?: Record<string, string> }[] = [
  { filter_id: 'approval_rate', type: 'range' },
  { filter_id: 'previous_studies_blocklist', type: 'select' },
  {
    filter_id: 'fluent-languages',
    type: 'select',
    choices: numbered(
      'Arabic,Chinese,Dutch,English,French,German,Hindi,Italian,Japanese,Korean,Polish,Portuguese,Russian,Spanish',
    ),
  },
  {
    filter_id: 'current-country-of-residence',
    type: 'select',
    choices: numbered(
      'United Kingdom,United States,Ireland,Germany,France,Spain,Canada,Australia,Korea',
    ),
  },
];

function numbered(labels: string): Record<string, string> {
  return Object.fromEntries(labels.split(',').entries());
}

function checkFilter({ filter_id, selected_values, selected_range }: Filter): void {
  const { type, choices } = FILTERS.find((known) => known.filter_id === filter_id) ?? {};
  const isValid =
    type === 'range'
      ? selected_range
      : type && selected_values?.every((key) => !choices || key in choices);
  if (!isValid) throw refusal(`The filter ${filter_id} is not valid.`);
}

const MINIMUM_HOURLY = { USD: 800, GBP: 600 };

const transitions: Record<string, { from: Study['status'][]; to: Study['status'] }> = {
  PUBLISH: { from: ['UNPUBLISHED'], to: 'ACTIVE' },
  PAUSE: { from: ['ACTIVE'], to: 'PAUSED' },
  START: { from: ['PAUSED', 'AWAITING REVIEW'], to: 'ACTIVE' },
  STOP: { from: ['ACTIVE', 'PAUSED'], to: 'COMPLETED' },
};

const places = { total_available_places: positive };
const asPlaces = bodyWith<Pick<StudyDraft, 'total_available_places'>>(places);
const asOrder = bodyWith<StudyDraft>({ ...places, reward: positive });
const asName = bodyWith<Pick<StudyDraft, 'internal_name'>>({ internal_name: text });
const asAction = bodyWith<{ action: string }>({ action: text });
const asDraft = bodyWith<StudyDraft>({
  ...places,
  name: text,
  description: text,
  external_study_url: { type: 'string', pattern: '^https?://' },
  prolific_id_option: { enum: ['url_parameters', 'question', 'not_required'] },
  estimated_completion_time: positive,
  reward: positive,
});

export const studyRoutes: Routes = {
  'GET /workspaces/': ({ account }) => [
    200,
    { results: account.workspaces.map(({ id, title }) => ({ id, title })) },
  ],

  'GET /workspaces/:id/projects/': ({ account, id }) => [
    200,
    { results: found(account.workspaces.find((one) => one.id === id)).projects },
  ],

  'GET /workspaces/:id/balance/': ({ account, id }) => {
    const { currency } = found(account.workspaces.find((one) => one.id === id));
    if (!currency) throw refusal('You may not see this balance.', 403);
    return [200, { currency_code: currency }];
  },

  'GET /filters/': () => [200, { results: FILTERS }],

  'POST /study-cost-calculator/': ({ body }) => {
    const { reward, total_available_places } = asOrder(body);
    return [200, { total_cost: Math.round(withFee(reward * total_available_places)) }];
  },

  'GET /studies/': ({ account, url }) => [200, pageOf([...account.studies.values()], url)],

  'GET /studies/:id/': ({ account, id }) => {
    const study = account.study(id);
    return [200, { ...study, places_taken: account.placesTaken(study) }];
  },

  'POST /studies/': ({ account, body }) => {
    const draft = asDraft(body);
    const { estimated_completion_time: minutes, maximum_allowed_time = Infinity } = draft;
    draft.filters?.forEach(checkFilter);
    if (!/^(sensitive|explicit|)$/.test(`${draft.content_warnings ?? ''}`)) {
      throw refusal('A study takes one content warning, sensitive or explicit.');
    }
    if (
      draft.reward * 60 <
      MINIMUM_HOURLY[account.workspaceOf(draft).currency ?? 'USD'] * minutes
    ) {
      throw refusal('The reward is below the minimum hourly rate.');
    }
    if (maximum_allowed_time < 2 + 2 * minutes + 2 * Math.sqrt(minutes)) {
      throw refusal('maximum_allowed_time is too short.');
    }
    const study: Study = { ...draft, id: newId(), status: 'UNPUBLISHED' };
    account.studies.set(study.id, study);
    return [201, study];
  },

  'PATCH /studies/:id/': ({ account, id, body }) => {
    const study = account.study(id);
    if ('internal_name' in Object(body)) return [200, Object.assign(study, asName(body))];
    const added = asPlaces(body).total_available_places - study.total_available_places;
    if (study.status !== 'UNPUBLISHED') {
      if (added < 0) throw refusal('The places of a published study can only grow.');
      account.hold(withFee(added * study.reward));
    }
    study.total_available_places += added;
    if (added > 0 && study.status === 'COMPLETED') study.status = 'ACTIVE';
    return [200, study];
  },

  'DELETE /studies/:id/': ({ account, id }) => {
    const study = account.study(id);
    if (study.status !== 'UNPUBLISHED') throw refusal('Only a draft can be deleted.');
    account.studies.delete(study.id);
    return [200];
  },

  'POST /studies/:id/transition/': ({ account, id, body }) => {
    const study = account.study(id);
    const { action } = asAction(body);
    const transition = transitions[action];
    if (!transition?.from.includes(study.status)) {
      throw refusal(`${action} is not possible for a study that is ${study.status}.`);
    }
    if (action === 'PUBLISH') account.hold(withFee(study.total_available_places * study.reward));
    study.status = transition.to;
    // Nothing promises that people can finish after a stop, so here they cannot.
    for (const submission of action === 'STOP' ? account.submissionsOf(study) : []) {
      if (submission.status === 'ACTIVE') submission.status = 'TIMED-OUT';
    }
    return [200, study];
  },
};
