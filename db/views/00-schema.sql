-- The files in this folder run in order after every migration, so each must be safe to repeat.
create schema if not exists reports;
comment on schema reports is 'The supported SQL interface of Dialometer. Tables may change between releases; these views do not.';

-- Comments a view and its columns. Columns that mean the same everywhere are described here.
create or replace procedure pg_temp.describe(view regclass, summary text, own jsonb)
language plpgsql as $body$
declare
  name text;
  meanings jsonb := $${
    "corpus": "The name of the corpus.",
    "questionnaire": "The id of the questionnaire.",
    "question": "The id of the question.",
    "dialog_id": "The id that the log gives the dialog. Unique within its corpus.",
    "system": "The assistant, or the version of it, that took part in the dialog.",
    "platform": "Where raters came from: direct, prolific, mturk, or import for a file.",
    "source": "Who gave the label: human or model. A human label always wins.",
    "value": "The answer where it is a number: an option's value, where there are options.",
    "text": "The answer where it is not a number.",
    "label": "good or bad. Null on a question without goodFrom or goodUpTo.",
    "p_good": "The probability that the dialog is good, from 0 to 1.",
    "expected": "The expected rating, on the question's own scale.",
    "stale": "True if the ratings, the rules or your decisions have changed since the last validation."
  }$$::jsonb || own;
begin
  execute format('comment on view %s is %L', view, summary);
  for name in select attname from pg_attribute where attrelid = view and attnum > 0 loop
    execute format('comment on column %s.%I is %L', view, name, meanings ->> name);
  end loop;
end $body$;

-- A view reads tables with its owner's rights, but calls a function with the reader's.
alter function scoring_inputs security definer set search_path = '';
alter function staleness security definer set search_path = '';

-- These stay too small for autovacuum to notice. Unanalysed, they count as a thousand rows each,
-- and the planner spends seconds on compiling views that run in milliseconds.
analyze corpora, corpus_questionnaires, questionnaires, questionnaire_questions, runs, models, scorings;

-- Each corpus with the current version of its questionnaires, and how fresh its results are.
create or replace view scopes as
with checked as materialized (
  select c.id as corpus_id, c.name as corpus, u.questionnaire_id, u.name as questionnaire,
    t.question_id as target_id, validation_id, validation_lacks <> '{}' as validation_stale,
    labelling_lacks <> '{}' as labelling_stale
  from corpora c
  join corpus_questionnaires u on u.corpus_id = c.id
  join questionnaire_questions t on t.questionnaire_id = u.questionnaire_id and t.is_target,
  staleness(c.id, u.questionnaire_id)
)
select s.corpus_id, corpus, questionnaire_id, questionnaire, target_id, validation_id,
  validation_stale, m.run_id as model_id,
  labelling_stale or (validation_stale and m.run_id is not null) as model_stale
from checked s
left join current_models m on m.corpus_id = s.corpus_id and m.question_id = s.target_id;
