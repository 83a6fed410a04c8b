#!/bin/sh
# Counts in shards with GNU parallel, one job a core, and merges the parts.
#
#   parallel.sh FOLDER SHARDS queens 34 --symmetry 180 --count
#
# A job that dies is retried from its checkpoint. If the whole run dies, run it again: finished
# shards answer at once from theirs. Each problem needs a FOLDER of its own. For other machines
# that share FOLDER, set PARALLEL="--sshlogin host1,host2 --workdir $PWD".
set -eu
[ $# -ge 3 ] || { echo "usage: $0 FOLDER SHARDS DLX-ARGUMENTS..." >&2; exit 2; }
folder=$1 shards=$2 dlx=${DLX:-dlx}
shift 2
mkdir -p "$folder"
statuses=$(mktemp -d "$folder/statuses.XXXXXX")
trap 'rm -rf "$statuses"' EXIT

# Runs a job and notes its status. A refusal (2) or a time limit (124) is not worth a retry.
# shellcheck disable=SC2016
job='file=$1; shift; "$@"; status=$?; echo $status > "$file"
case $status in 2 | 124) exit 0 ;; *) exit $status ;; esac'

seq 0 $((shards - 1)) | parallel --quote --retries 5 --joblog "$folder/jobs.log" \
    sh -c "$job" job "$statuses/{}" \
    "$dlx" "$@" --threads 1 --progress none --shard "{}/$shards" \
    --checkpoint "$folder/{}.ckpt" --output "$folder/{}.json" || true

# Only a job that has just succeeded vouches for its record: any other may be an earlier run's.
worst=0
for shard in $(seq 0 $((shards - 1))); do
    status=$(cat "$statuses/$shard" 2> /dev/null) || status=1
    [ "$status" = 0 ] || { echo "shard $shard/$shards ended with status $status" >&2; worst=$status; }
done
[ "$worst" = 0 ] || exit "$worst"
for shard in $(seq 0 $((shards - 1))); do tail -n 1 "$folder/$shard.json"; done | "$dlx" merge
