-- A rating is about a dialog, one of its turns, or the dialog beside another. It stays part of the
-- response to that dialog, so verdicts, overrides and pay need nothing new.
alter table ratings
  -- From 1, over all of the dialog's turns. 0 for the dialog as a whole.
  add column turn integer not null default 0 check (turn >= 0),
  -- For a preference, whose answer 'a' names dialog_id and 'b' this one.
  add column other_dialog_id integer references dialogs on delete cascade,
  drop constraint ratings_pkey,
  add primary key (assignment_id, dialog_id, question_id, turn);

create index on ratings (other_dialog_id) where other_dialog_id is not null;

alter table withdrawn_ratings
  add column turn integer not null default 0,
  add column other_dialog_id integer references dialogs on delete cascade,
  drop constraint withdrawn_ratings_pkey,
  add primary key (assignment_id, dialog_id, question_id, turn);

alter table staged_ratings
  add column turn integer not null default 0,
  add column other_dialog_id integer;

create or replace view used_ratings as
select * from ratings
where not exists (
  select from verdicts
  where verdicts.assignment_id = ratings.assignment_id and verdicts.dialog_id = ratings.dialog_id
);
