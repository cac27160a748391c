-- The scores of a corpus's last report, whole, so that the next need not read every dialog again.
create table report_scores (
  scoring_id integer primary key references scorings on delete cascade,
  -- Of all that they were computed from.
  digest text not null,
  scores text not null
);
