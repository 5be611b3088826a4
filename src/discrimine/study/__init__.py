"""The stages that the workflow's rules call, and the plan that says which of them run."""
