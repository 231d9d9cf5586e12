"""Find the smallest maze on which a solver is wrong, and say why.

`check` is the way in. An `examiner` tries the mazes in `cases`, judges the answers by `tasks` and
shrinks a failure. Then `causes` looks for evidence of the mistake.
"""
