#!/usr/bin/env bash
# shard.sbatch FOLDER SHARDS [FUZZ-OPTION...]: one task of the array that `submit` starts.
#SBATCH --job-name=triage-shard
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

folder=$1
shards=$2
shift 2
# With exec, Slurm's SIGTERM reaches triage, which stops cleanly.
exec triage fuzz --db "$folder/shard-$SLURM_ARRAY_TASK_ID.db" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
    -j "$SLURM_CPUS_PER_TASK" "$@"
