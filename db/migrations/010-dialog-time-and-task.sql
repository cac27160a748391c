alter table dialogs
  add column started_at timestamptz,
  -- What was asked: the same across systems and trials.
  add column task text collate "C";

update dialogs set task = nullif(coalesce(meta ->> 'task', meta ->> 'task_id'), '')
where jsonb_typeof(coalesce(nullif(meta -> 'task', 'null'), meta -> 'task_id')) in ('string', 'number');

alter table staged_dialogs
  add column started_at timestamptz,
  add column task text collate "C";
