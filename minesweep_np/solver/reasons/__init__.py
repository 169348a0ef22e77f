"""Why a cell is certain, how hard a board is, and how good a move was.

`clues` are numbers as a person reads them. `prover` takes the easiest step that is left, with
`chains` and `sums` for the hard ones, and `sentences` words each. `hints` and `shortest` choose
what to tell a player. `grading` finds the logic that a board needs, and `judging` scores a move.
"""
