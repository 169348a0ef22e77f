"""How hard a thing is to work out: `explain` and `hint` for a position, and `grade` for a board."""
