#!/usr/bin/env bash
# merge.sbatch FOLDER: joins the shards that `submit` started. Marks in triage.db are kept.
#SBATCH --job-name=triage-merge
set -euo pipefail

cd "$1"
# A shard that was stopped as it began may have left an empty file.
find . -maxdepth 1 -name 'shard-*.db' -empty -delete
triage merge shard-*.db --db triage.db
