create table feature_sets (
  -- The name and version, such as "li@1".
  key text collate "C" primary key,
  columns text[] not null
);

create table features (
  dialog_id integer not null references dialogs on delete cascade,
  -- A key of feature_sets.
  feature_set text collate "C" not null,
  -- Little-endian: a 32-bit float for each column, then 32-bit tokens.
  encoded bytea not null,
  primary key (dialog_id, feature_set)
);

-- Scores that the user already had, from an LLM judge for example. They are not ratings.
create table outside_scores (
  dialog_id integer not null references dialogs on delete cascade,
  name text not null,
  value double precision not null,
  primary key (dialog_id, name)
);

-- The model of a training run. The newest finished one for a corpus and question is current.
create table models (
  run_id integer primary key references runs on delete cascade,
  corpus_id integer not null references corpora on delete cascade,
  question_id integer not null references questions,
  good_from double precision,
  method text not null,
  model json not null,
  finished_at timestamptz
);

-- For a dialog that the model was trained on, the prediction is out of fold.
-- Every run writes a row for every dialog, and foreign keys would take four fifths of that time.
-- Instead, a row goes with its dialog by the trigger below, and with its model when the next
-- model is finished.
create table predictions (
  run_id integer not null,
  dialog_id integer not null,
  p_good double precision not null check (p_good between 0 and 1),
  -- The expected rating, from methods that model the scale.
  expected double precision,
  -- The value on the scale: an option's, where there are options.
  value double precision not null,
  out_of_fold boolean not null,
  -- The model was not sure enough for the accuracy that the user asked for.
  abstained boolean not null,
  primary key (dialog_id, run_id)
);

create function remove_predictions() returns trigger language plpgsql as $$
begin
  delete from predictions where dialog_id = old.id;
  return null;
end $$;

create trigger remove_predictions after delete on dialogs
for each row execute function remove_predictions();

-- A model stops being current when its question is reworded or its meaning of good changes.
create view current_models as
select run_id, m.corpus_id, m.question_id, m.good_from, method, model, finished_at
from models m
join corpus_questionnaires using (corpus_id)
join questionnaire_questions q using (questionnaire_id, question_id)
where q.good_from is not distinct from m.good_from and run_id = (
  select max(run_id) from models
  where corpus_id = m.corpus_id and question_id = m.question_id and finished_at is not null
);

create view current_predictions as
select m.corpus_id, m.question_id, m.good_from, p.*
from current_models m
join predictions p using (run_id);

-- Each dialog's label for each question. A human label always wins.
create view current_labels as
select dialog_id, question_id, run_id, 'human' as source, value, text, expected, good, p_good
from human_labels
union all
select dialog_id, question_id, run_id, 'model', value, null, expected, value >= good_from,
  case when good_from is not null then p_good end
from current_predictions p
where not abstained and not exists (
  select from human_labels h where h.question_id = p.question_id and h.dialog_id = p.dialog_id
);
