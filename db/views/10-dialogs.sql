create or replace view reports.dialogs as
select c.name as corpus, d.external_id as dialog_id, d.system, d.user_id, d.meta, d.task_success,
  d.turn_count as turns, s.questionnaire, q.name as question, l.source, l.value, l.text,
  case l.good when true then 'good' when false then 'bad' end as label, l.p_good, l.expected,
  coalesce(s.validation_stale or (l.source is distinct from 'human' and s.model_stale), false) as stale,
  d.started_at, d.task
from dialogs d
join corpora c on c.id = d.corpus_id
left join scopes s on s.corpus_id = d.corpus_id
left join questions q on q.id = s.target_id
left join current_labels l on l.dialog_id = d.id and l.question_id = s.target_id;

call pg_temp.describe('reports.dialogs',
  'Every dialog with its current label for the target question. A corpus with several questionnaires has a row for each.', $${
  "user_id": "The end user, where the log names one.",
  "meta": "The dialog's metadata, as imported.",
  "task_success": "Whether the log says that the task succeeded.",
  "turns": "The number of turns.",
  "question": "The id of the target question.",
  "source": "Who gave the label: human or model. Null for a dialog without a label.",
  "stale": "True if the label is older than its inputs. run, report and systems:score renew it.",
  "started_at": "When the dialog began, where the log says.",
  "task": "What was asked: the same across systems and trials."
}$$);

create or replace view reports.labels as
select s.corpus, d.external_id as dialog_id, d.system, s.questionnaire, q.name as question,
  l.source, l.value, l.text, case l.good when true then 'good' when false then 'bad' end as label,
  l.p_good, l.expected, s.validation_stale or (l.source = 'model' and s.model_stale) as stale
from scopes s
join questionnaire_questions using (questionnaire_id)
join questions q on q.id = question_id
join current_labels l using (question_id)
join dialogs d on d.id = l.dialog_id and d.corpus_id = s.corpus_id;

call pg_temp.describe('reports.labels', 'Each dialog''s current label for every question.', $${
  "stale": "True if the label is older than its inputs."
}$$);

create or replace view reports.human_labels as
select s.corpus, d.external_id as dialog_id, d.system, s.questionnaire, q.name as question,
  l.value, l.text, case l.good when true then 'good' when false then 'bad' end as label,
  l.p_good, l.expected, l.ratings, l.basis, l.certainty, l.unsure, s.validation_stale as stale
from scopes s
join questionnaire_questions using (questionnaire_id)
join questions q on q.id = question_id
join human_labels l using (question_id)
join dialogs d on d.id = l.dialog_id and d.corpus_id = s.corpus_id;

call pg_temp.describe('reports.human_labels',
  'What the used ratings say of each rated dialog, for every question.', $${
  "ratings": "The number of used ratings.",
  "basis": "What the label rests on: ratings, a gold answer, or an answer that you settled.",
  "certainty": "The probability that the label is right, from 0 to 1.",
  "unsure": "True if the dialog needs more ratings."
}$$);

-- SQL has no cast from bytes to a float, so this takes IEEE 754 apart. NaN becomes null.
create or replace view reports.features as
select c.name as corpus, d.external_id as dialog_id, d.system, f.feature_set, feature,
  case when exponent < 255 then (
    (1 - 2 * (bits >> 31)) * ((bits & 8388607) + least(exponent, 1) * 8388608)
      * 2::float8 ^ (greatest(exponent, 1) - 150)
  )::real end as value
from features f
join feature_sets s on s.key = f.feature_set
join dialogs d on d.id = f.dialog_id
join corpora c on c.id = d.corpus_id,
unnest(s.columns) with ordinality as named (feature, position),
lateral (select 4 * (position::integer - 1) as at) offsets,
lateral (
  select get_byte(encoded, at) + (get_byte(encoded, at + 1) << 8) + (get_byte(encoded, at + 2) << 16)
    + (get_byte(encoded, at + 3)::bigint << 24) as bits
) word,
lateral (select bits >> 23 & 255 as exponent) parts;

call pg_temp.describe('reports.features',
  'What ssl:autolabel measured: a row for each dialog and feature.', $${
  "feature_set": "The name and version of the set of features, such as li@1.",
  "feature": "The name of the feature.",
  "value": "Its value. Null where the log cannot supply it."
}$$);
