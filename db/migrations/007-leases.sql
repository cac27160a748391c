-- One rater's hold on one place of a HIT, with the answers so far.
create table leases (
  id integer generated always as identity primary key,
  -- The unguessable part of the address of this work.
  token text collate "C" not null unique,
  hit_id integer not null references hits on delete cascade,
  rater_id integer not null references raters on delete cascade,
  -- A digest of the secret with which the rater can come back through the batch's link.
  holder text not null,
  submission_id text collate "C",
  -- From 1 to hits.places. Null once the place has gone back to the pool, or to someone else.
  place integer check (place > 0),
  -- The HIT's dialogs, less the gold ones that the rater has met before.
  dialog_ids integer[] not null,
  -- An entry for each dialog answered so far, in the form that record_work takes.
  answered jsonb not null default '[]',
  started_at timestamptz not null,
  -- After this, the place may be given away. It is never changed.
  expires_at timestamptz not null,
  -- When the current dialog came up.
  turned_at timestamptz not null,
  finished boolean not null default false,
  unique (hit_id, place)
) with (fillfactor = 70);

create index on leases (rater_id);
create index on leases (submission_id) where submission_id is not null;

-- A link that admits one named rater to one batch.
create table invitations (
  token text collate "C" primary key,
  batch_id integer not null references batches on delete cascade,
  name text collate "C" not null check (name <> ''),
  unique (batch_id, name)
);

-- Stores one rater's finished work on a HIT, and says whether it was new. `answered` is
--   [{dialogId, seconds, invalid, check: "passed" | "failed", ratings: [{questionId, value, text}]}]
create function record_work(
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
  insert into ratings (assignment_id, dialog_id, question_id, value, text, work_seconds)
  select assignment, a."dialogId", r."questionId", r.value, r.text, a.seconds
  from jsonb_to_recordset(answered) as a ("dialogId" integer, seconds float8, ratings jsonb),
    jsonb_to_recordset(a.ratings) as r ("questionId" integer, value float8, text text)
  -- The user may have deleted a dialog in the meantime.
  where (select true from dialogs where id = a."dialogId");
  return true;
end $$;

-- Saves the answers to a lease's next dialog and, with the last one, the finished work. Returns
-- false if that dialog is not the next. As a function, this is one round trip with cached plans.
create function save_answers(lease_token text, step integer, answers jsonb, at timestamptz)
returns boolean language plpgsql as $$
declare
  lease leases;
begin
  update leases set
    answered = answered || (answers || jsonb_build_object(
      'seconds', greatest(0, extract(epoch from at - turned_at)))),
    turned_at = at,
    finished = step + 1 = cardinality(dialog_ids)
  where token = lease_token and not finished and jsonb_array_length(answered) = step
  returning * into lease;
  if not found then return false; end if;

  -- The row is locked, so nobody can take the place between this test and the commit.
  if lease.finished and lease.place is not null then
    perform record_work(
      lease.hit_id,
      (select platform from raters where id = lease.rater_id)
        || ':' || coalesce(lease.submission_id, md5(lease.token)),
      lease.rater_id, lease.answered,
      greatest(0, extract(epoch from at - lease.started_at))::float8, at);
  end if;
  return true;
end $$;
