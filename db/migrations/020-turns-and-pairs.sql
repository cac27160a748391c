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

-- A HIT shows it beside dialog_id, as side B.
alter table hit_dialogs add column other_dialog_id integer references dialogs on delete set null;

create index on hit_dialogs (other_dialog_id) where other_dialog_id is not null;

-- How many raters have given each dialog of a HIT, gold ones aside, a used rating on the target
-- question. A dialog may have no reply or no partner to be asked about, and more raters would not
-- change that, so for those questions any used work counts.
create view hit_coverage as
select d.hit_id, d.position, d.dialog_id, (
  select count(*)::integer from hit_assignments a
  where a.hit_id = d.hit_id
    and not exists (
      select from verdicts v where v.assignment_id = a.assignment_id and v.dialog_id = d.dialog_id)
    -- In one subquery with an "or", each dialog would scan all ratings.
    and case when q.wording ->> 'type' = 'preference' or q.wording ->> 'about' = 'turn'
      then exists (select from used_ratings r where r.assignment_id = a.assignment_id)
      else exists (
        select from ratings r
        where (r.assignment_id, r.dialog_id, r.question_id) = (a.assignment_id, d.dialog_id, q.id))
      end
) as used
from hit_dialogs d
join hits h on h.id = d.hit_id
join batches b on b.id = h.batch_id
join questionnaire_questions t on t.questionnaire_id = b.questionnaire_id and t.is_target
join questions q on q.id = t.question_id
where not d.gold;

-- Stores one rater's finished work on a HIT, and says whether it was new. `answered` is
--   [{dialogId, seconds, invalid, check: "passed" | "failed", ratings: [{questionId, value, text}]}]
-- A rating may also have a turn, an otherDialogId, or the dialogId of side B.
create or replace function record_work(
  hit integer, work_key text, rater integer, answered jsonb, seconds float8, submitted timestamptz
) returns boolean language plpgsql as $$
declare
  assignment integer;
begin
  insert into assignments (
    corpus_id, questionnaire_id, key, rater_id, work_seconds, submitted_at,
    shown_dialog_ids, invalid_answers, checks_shown, checks_failed)
  select b.corpus_id, b.questionnaire_id, work_key, rater, seconds, submitted, shown.*
  from hits h join batches b on b.id = h.batch_id, (
    select array_agg("dialogId"), sum(invalid), count("check"),
      count(*) filter (where "check" = 'failed')
    from jsonb_to_recordset(answered) as a ("dialogId" integer, invalid integer, "check" text)
  ) shown
  where h.id = hit
  on conflict (corpus_id, key) do nothing
  returning id into assignment;

  if assignment is null then
    -- A results file may have brought the work in without its HIT.
    insert into hit_assignments (assignment_id, hit_id)
    select a.id, h.id
    from hits h join batches b on b.id = h.batch_id join assignments a using (corpus_id)
    where h.id = hit and a.key = work_key
    on conflict do nothing;
    return false;
  end if;

  insert into hit_assignments (assignment_id, hit_id) values (assignment, hit);
  insert into ratings (assignment_id, dialog_id, question_id, turn, other_dialog_id, value, text, work_seconds)
  select assignment, coalesce(r."dialogId", a."dialogId"), r."questionId", coalesce(r.turn, 0),
    r."otherDialogId", r.value, r.text, a.seconds
  from jsonb_to_recordset(answered) as a ("dialogId" integer, seconds float8, ratings jsonb),
    jsonb_to_recordset(a.ratings) as r (
      "dialogId" integer, "questionId" integer, turn integer, "otherDialogId" integer,
      value float8, text text)
  -- The user may have deleted a dialog in the meantime.
  where (select true from dialogs where id = coalesce(r."dialogId", a."dialogId"))
    and (r."otherDialogId" is null or (select true from dialogs where id = r."otherDialogId"));
  return true;
end $$;
