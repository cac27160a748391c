create or replace view reports.ratings as
select s.corpus, d.external_id as dialog_id, d.system, s.questionnaire, q.name as question,
  r.value, r.text, rater.external_id as rater_id, rater.platform, a.id as assignment,
  h.batch_id as batch, r.work_seconds, a.submitted_at,
  v.rules is null as used, v.rules, v.reasons, o.decision as override, s.validation_stale as stale,
  nullif(r.turn, 0) as turn, other.external_id as other_dialog_id
from scopes s
join questionnaire_questions using (questionnaire_id)
join questions q on q.id = question_id
join ratings r using (question_id)
join dialogs d on d.id = r.dialog_id and d.corpus_id = s.corpus_id
join assignments a on a.id = r.assignment_id
left join dialogs other on other.id = r.other_dialog_id
left join raters rater on rater.id = a.rater_id
left join hit_assignments ha on ha.assignment_id = a.id
left join hits h on h.id = ha.hit_id
left join overrides o on o.assignment_id = a.id and o.dialog_id = d.id
left join (
  select assignment_id, dialog_id,
    array_agg(rule order by rule) as rules, array_agg(reason order by rule) as reasons
  from verdicts group by 1, 2
) v on v.assignment_id = a.id and v.dialog_id = d.id;

call pg_temp.describe('reports.ratings',
  'Every rating of a current question, with the verdicts of the latest validation.', $${
  "rater_id": "The rater, as the platform or the file names them. Null for an unknown rater.",
  "assignment": "The number of the rater's piece of work that the rating is part of.",
  "batch": "The number of the batch. Null for an imported rating.",
  "work_seconds": "The time spent on the dialog, or its share of the assignment's.",
  "submitted_at": "When the work was handed in, where that is known.",
  "used": "False if a rule or your override excludes the rating.",
  "rules": "The rules that exclude it. Null for a used rating.",
  "reasons": "What each of those rules found, in the same order.",
  "override": "Your own decision in place of the rules': use or exclude.",
  "turn": "The turn that was rated, from 1. Null unless the question is about turns.",
  "other_dialog_id": "For a preference, dialog B. The text is then a, b or tie."
}$$);

create or replace view reports.raters as
select s.corpus, s.questionnaire, q.name as question, r.platform, r.external_id as rater_id,
  k.ratings, k.used, k.ratings - k.used as excluded, k.quality, s.validation_stale as stale
from scopes s
join rater_qualities k on k.run_id = s.validation_id
join questions q on q.id = k.question_id
join raters r on r.id = k.rater_id;

call pg_temp.describe('reports.raters',
  'Each known rater''s record on each question, as of the latest validation.', $${
  "rater_id": "The rater, as the platform or the file names them.",
  "ratings": "The number of ratings that they gave.",
  "used": "How many of those are used.",
  "excluded": "How many of those are excluded.",
  "quality": "Agreement with the other raters: 1 is perfect and 0 is chance. Null where they share too few dialogs."
}$$);

create or replace view reports.agreement as
select s.corpus, s.questionnaire, q ->> 'id' as question, q ->> 'type' as level,
  (a -> 'pairableDialogs')::integer as pairable_dialogs,
  (a -> 'ratingsPerDialog')::float8 as ratings_per_dialog,
  (a #> '{alpha,value,estimate}')::float8 as alpha,
  (a #> '{alpha,value,low}')::float8 as alpha_low,
  (a #> '{alpha,value,high}')::float8 as alpha_high,
  a #>> '{alpha,reason}' as undefined_because,
  (a #> '{raw,value,estimate}')::float8 as raw_agreement,
  (a #> '{fleissKappa,value,estimate}')::float8 as fleiss_kappa,
  (a #> '{gwetAc1,value,estimate}')::float8 as gwet_ac1,
  (a #> '{reliability,value,estimate}')::float8 as reliability,
  a ->> 'learnable' as learnable, r.created_at as validated_at, s.validation_stale as stale
from scopes s
join runs r on r.id = s.validation_id,
jsonb_array_elements(r.result -> 'questions') as q,
lateral (select q -> 'agreement' as a) agreement;

call pg_temp.describe('reports.agreement',
  'How well raters agree on each question, among the used ratings.', $${
  "level": "The level at which alpha is measured: nominal, ordinal or interval.",
  "pairable_dialogs": "The number of dialogs with two or more used ratings.",
  "ratings_per_dialog": "The mean number of used ratings of a rated dialog.",
  "alpha": "Krippendorff's alpha: 1 is perfect and 0 is chance. Null where it is undefined.",
  "alpha_low": "The lower end of its 95% interval.",
  "alpha_high": "The upper end of its 95% interval.",
  "undefined_because": "Why there is no alpha.",
  "raw_agreement": "The share of pairs of ratings that are the same.",
  "fleiss_kappa": "Fleiss's kappa.",
  "gwet_ac1": "Gwet's AC1, which holds up where one answer is much the commonest.",
  "reliability": "The reliability of the mean of a dialog's ratings.",
  "learnable": "Whether such labels can teach a model: yes, doubtful, no or unknown.",
  "validated_at": "When labels:validate found this."
}$$);
