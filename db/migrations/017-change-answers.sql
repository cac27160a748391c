-- Saves the answers to a lease's next dialog and, with the last one, the finished work. Until then,
-- answers to an earlier dialog replace those that it had. Returns whether the lease now holds these
-- answers, so a double click is no failure. As a function, this is one round trip with cached plans.
create or replace function save_answers(lease_token text, step integer, answers jsonb, at timestamptz)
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

  if not found then
    -- The time since the last new answer may have gone into either dialog. Too little of it gets a
    -- rating excluded, so it counts for both.
    update leases set answered = jsonb_set(answered, array[step::text], answers || jsonb_build_object(
      'seconds', greatest((answered -> step ->> 'seconds')::numeric, extract(epoch from at - turned_at))))
    where token = lease_token and not finished and (answered -> step) - 'seconds' <> answers;
    return exists (
      select from leases where token = lease_token and (answered -> step) - 'seconds' = answers);
  end if;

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
