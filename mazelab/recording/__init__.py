"""Watch any solver run, line by line, without changing it.

`trace.record` is the way in. `guard` runs the function and `recorder` logs what each line changes.
Then `roles` works out what each variable was for, and `story` retells the log as a search.
"""
