include: "workflow/Snakefile"


# An include alone names no default target.
rule study:
    default_target: True
    input:
        rules.all.input,
