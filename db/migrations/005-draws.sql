-- How dialogs came to be rated. Scores rest on the random draws alone.
create table draws (
  id integer generated always as identity primary key,
  corpus_id integer not null references corpora on delete cascade,
  questionnaire_id integer not null references questionnaires,
  purpose text not null check (purpose in ('random', 'targeted', 'gold')),
  -- Null for imported ratings, whose draw we did not make.
  seed integer,
  created_at timestamptz not null default now()
);

-- The set that a random draw chose from, for each system.
create table draw_strata (
  draw_id integer not null references draws on delete cascade,
  system text not null,
  dialog_ids integer[] not null,
  primary key (draw_id, system)
);

create table drawn_dialogs (
  draw_id integer not null references draws on delete cascade,
  dialog_id integer not null references dialogs on delete cascade,
  -- Null unless the draw is random.
  probability double precision check (probability > 0 and probability <= 1),
  primary key (draw_id, dialog_id)
);

create index on drawn_dialogs (dialog_id);
