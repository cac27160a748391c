alter table dialogs
  add column started_at timestamptz,
  -- What was asked: the same across systems and trials.
  add column task text collate "C";

update dialogs set task = nullif(coalesce(meta ->> 'task', meta ->> 'task_id'), '')
where jsonb_typeof(coalesce(nullif(meta -> 'task', 'null'), meta -> 'task_id')) in ('string', 'number');

alter table staged_dialogs
  add column started_at timestamptz,
  add column task text collate "C";

-- In place of good_from, where lower is better.
alter table questionnaire_questions add column good_up_to double precision;
alter table models add column good_up_to double precision;

create or replace view current_models as
select run_id, m.corpus_id, m.question_id, m.good_from, method, model, finished_at, m.good_up_to
from models m
join corpus_questionnaires using (corpus_id)
join questionnaire_questions q using (questionnaire_id, question_id)
where (q.good_from, q.good_up_to) is not distinct from (m.good_from, m.good_up_to) and run_id = (
  select max(run_id) from models
  where corpus_id = m.corpus_id and question_id = m.question_id and finished_at is not null
);

create or replace view current_predictions as
select m.corpus_id, m.question_id, m.good_from, p.*, m.good_up_to
from current_models m
join predictions p using (run_id);

create or replace view current_labels as
select dialog_id, question_id, run_id, 'human' as source, value, text, expected, good, p_good
from human_labels
union all
select dialog_id, question_id, run_id, 'model', value, null, expected,
  coalesce(value >= good_from, value <= good_up_to),
  case when coalesce(good_from, good_up_to) is not null then p_good end
from current_predictions p
where not abstained and not exists (
  select from human_labels h where h.question_id = p.question_id and h.dialog_id = p.dialog_id
);

-- lz4 compresses several times as fast as the default, but a server may be built without it.
do $$
begin
  alter table transcripts alter column turns set compression lz4;
exception when feature_not_supported then
end $$;
