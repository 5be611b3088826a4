# snakemake --profile workflow/profiles/local

# Most jobs use one core, so the study scales with the number of them.
cores: all
# One bad dataset should not cost the results of the others.
keep-going: true
# A job that the kernel killed for memory may fit once its neighbours are done.
retries: 1
