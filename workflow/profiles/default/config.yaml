# Snakemake loads this profile by itself, on top of any other. The link `profiles` beside the top Snakefile
# is how it finds it from there.

# A study that was killed goes on where it stopped.
rerun-incomplete: true
# The last line of a failed job's log names the cause.
show-failed-logs: true
# The default starts an integer solver before every job, which takes longer than it saves with jobs this short.
scheduler: greedy
