"""discrimine beside its peers. README.md, beside this file, says how to run and extend it."""
