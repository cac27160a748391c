-- How dialogs came to be rated. Scores rest on the random draws alone.
create table draws (
  id integer generated always as identity primary key,
  corpus_id integer not null references corpora on delete cascade,
  questionnaire_id integer not null references questionnaires,
  -- Hand-picked imported ratings are a targeted draw.
  purpose text not null check (purpose in ('random', 'targeted', 'gold')),
  -- Null for imported ratings, whose draw we did not make.
  seed integer,
  -- Covers the ids of the dialogs that the corpus held. A random draw chose from those that belong
  -- to one of its systems and that no earlier random draw had taken.
  frame int4multirange check ((frame is not null) = (purpose = 'random')),
  created_at timestamptz not null default now()
);

-- In each of its systems, a random draw took `drawn` of `available` dialogs, all equally likely.
create table draw_strata (
  draw_id integer not null references draws on delete cascade,
  system text not null,
  available integer not null,
  drawn integer not null check (drawn between 1 and available),
  primary key (draw_id, system)
);

create table drawn_dialogs (
  draw_id integer not null references draws on delete cascade,
  dialog_id integer not null references dialogs on delete cascade,
  -- Given the earlier draws. Null unless the draw is random.
  probability double precision check (probability > 0 and probability <= 1),
  primary key (draw_id, dialog_id)
);

create index on drawn_dialogs (dialog_id);

-- A draw counts for every questionnaire version that has the same target question.
create view question_draws as
select draws.*, q.question_id
from draws
join questionnaire_questions q on q.questionnaire_id = draws.questionnaire_id and q.is_target;
