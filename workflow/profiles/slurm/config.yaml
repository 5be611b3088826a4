# snakemake --profile workflow/profiles/slurm      docs/clusters.md explains what a site may need to add.
executor: slurm
jobs: 50

# squeue works on every cluster. sacct needs accounting, and without it Snakemake would wait for ever.
slurm-status-command: squeue
# Jobs take seconds to minutes, so look sooner than the default of 40 s.
slurm-init-seconds-before-status-checks: 10
# A shared file system can be slow to show a new file.
latency-wait: 60

# Each retry doubles a rule's memory and time.
retries: 2
keep-going: true

# Short jobs share a submission, and this many unconnected ones of a group run side by side in it.
# Each dataset is read in a submission of its own, so that a broken file takes no other dataset with it.
group-components:
  methods: 4
  experiments: 3
